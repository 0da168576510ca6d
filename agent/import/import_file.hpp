#pragma once

#include <filesystem>

#include "import/report.hpp"

namespace waymark {

struct Agent;

// Recognises the format by the content. Throws, naming the file by `name`, if it cannot be read to its end or
// is in no known format; what was stored before that stays.
ImportCounts import_file(Agent& agent, const std::filesystem::path& path, const std::string& name,
                         const ImportListener& listener);

}  // namespace waymark
