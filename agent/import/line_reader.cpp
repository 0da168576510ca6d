#include "import/line_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <stdexcept>

#include "os/process.hpp"

namespace waymark {

LineReader::LineReader(const std::filesystem::path& path, std::string name)
    : name_(std::move(name)), file_(gzdopen(os::open_for_reading(path, name_).release(), "rb"), gzclose) {
  if (!file_) throw std::bad_alloc();
}

bool LineReader::fill() {
  constexpr unsigned kChunk = 256 << 10;
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + kChunk);
  const int got = gzread(file_.get(), &buffer_[kept], kChunk);
  buffer_.resize(kept + std::max(got, 0));
  int status = Z_OK;
  const std::string_view problem = gzerror(file_.get(), &status);
  if (got <= 0 && status != Z_OK) {
    // zlib puts its own name for the file first.
    throw std::runtime_error(
        fmt::format("cannot read {} past line {}: {}", name_, line_, problem.substr(problem.find(' ') + 1)));
  }
  return got > 0;
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find('\n', start_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t searched = buffer_.size();
    if (searched > kMaxLineBytes) {
      throw std::invalid_argument(fmt::format("line {} of {} is over the limit of 16 MiB", line_ + 1, name_));
    }
    if (!fill()) {
      if (buffer_.empty()) return std::nullopt;
      buffer_ += '\n';
    }
    end = buffer_.find('\n', searched);
  }
  ++line_;
  const std::size_t start = std::exchange(start_, end + 1);
  return std::string_view(buffer_).substr(start, end - start);
}

}  // namespace waymark
