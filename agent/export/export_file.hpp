#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace waymark {

enum class ExportFormat : std::uint8_t { jsonl, xml };
inline constexpr std::array<std::string_view, 2> kExportFormatNames{"jsonl", "xml"};

struct ExportCounts {
  std::size_t visits = 0;
  std::size_t searches = 0;
  std::size_t pages = 0;
  std::size_t bookmarks = 0;
};

// Writes one state of the database, through a connection of its own: it takes no turn at the profile.
ExportCounts export_file(const std::filesystem::path& database, ExportFormat format,
                         const std::filesystem::path& path);

}  // namespace waymark
