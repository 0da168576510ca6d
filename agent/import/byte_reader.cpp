#include "import/byte_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "os/files.hpp"
#include "os/process.hpp"

namespace waymark {

ByteReader::ByteReader(const std::filesystem::path& path, std::string name)
    : name_(std::move(name)), file_(nullptr, gzclose) {
  os::Descriptor file = os::open_for_reading(path, name_);
  size_ = os::size_of(file);
  file_.reset(gzdopen(file.release(), "rb"));
  if (!file_) throw std::bad_alloc();
}

std::string_view ByteReader::peek() {
  constexpr unsigned kChunk = 256 << 10;
  if (std::exchange(peeked_, true)) return chunk_;
  chunk_.resize(kChunk);
  const int got = gzread(file_.get(), chunk_.data(), kChunk);
  chunk_.resize(std::max(got, 0));
  int status = Z_OK;
  const std::string_view problem = gzerror(file_.get(), &status);
  if (got <= 0 && status != Z_OK) {
    // zlib puts its own name for the file first.
    throw std::runtime_error(fmt::format("cannot read {}: {}", name_, problem.substr(problem.find(' ') + 1)));
  }
  return chunk_;
}

std::string_view ByteReader::next() {
  peek();
  peeked_ = false;
  return chunk_;
}

double ByteReader::share() const {
  if (size_ == 0) return 0;
  return std::clamp(static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_), 0.0, 1.0);
}

}  // namespace waymark
