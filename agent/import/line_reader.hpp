#pragma once

#include <optional>

#include "import/byte_reader.hpp"

struct UConverter;

namespace waymark {

inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

// Reads a text file as UTF-8, from whatever its byte order mark says. Throws, naming the file, if it cannot.
class LineReader {
 public:
  explicit LineReader(ByteReader bytes);
  LineReader(const std::filesystem::path& path, std::string name)
      : LineReader(ByteReader(path, std::move(name))) {}

  // The start of the text, before the first `next`.
  std::string_view head() const { return buffer_; }
  // In place of `next`, for a format that cannot be read in parts.
  std::string whole(std::size_t max_mebibytes);

  // Without its ending. Valid until the next call; empty at the end of the file.
  std::optional<std::string_view> next();
  std::size_t line() const { return line_; }
  const ByteReader& file() const { return bytes_; }

 private:
  bool fill();

  ByteReader bytes_;
  std::unique_ptr<UConverter, void (*)(UConverter*)> decoder_;  // Empty for UTF-8.
  std::string buffer_;
  char ending_ = '\n';
  std::size_t start_ = 0;
  std::size_t line_ = 0;
};

}  // namespace waymark
