// The pages to index, in a file that costs every engine the same to read, and next to nothing: the URL, title
// and text of each, as frames (os/frames.hpp).
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace waymark::lab {

struct CorpusPage {
  std::string url;
  std::string title;
  std::string text;
};

using PageVisitor = std::function<void(const CorpusPage&)>;

void spool_page(std::ostream& spool, const CorpusPage& page);
void each_spooled_page(const std::filesystem::path& spool, const PageVisitor& visit);

}  // namespace waymark::lab
