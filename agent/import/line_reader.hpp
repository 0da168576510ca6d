#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace waymark {

inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

// Reads a file line by line, through gzip if it is gzipped. Throws, naming the file, if it cannot.
class LineReader {
 public:
  LineReader(const std::filesystem::path& path, std::string name);

  // Without its ending. Valid until the next call; empty at the end of the file.
  std::optional<std::string_view> next();
  std::size_t line() const { return line_; }

 private:
  bool fill();

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::size_t line_ = 0;
};

}  // namespace waymark
