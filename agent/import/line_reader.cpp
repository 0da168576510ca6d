#include "import/line_reader.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <stdexcept>
#include <utility>

namespace waymark {

LineReader::LineReader(ByteReader bytes) : bytes_(std::move(bytes)), decoder_(nullptr, ucnv_close) {
  const std::string_view start = bytes_.peek();
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding =
      ucnv_detectUnicodeSignature(start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
  if (encoding != nullptr && std::string_view(encoding) != "UTF-8")
    decoder_.reset(ucnv_open(encoding, &status));
  fill();
  if (constexpr std::string_view kMark = "\uFEFF"; buffer_.starts_with(kMark)) buffer_.erase(0, kMark.size());
  if (buffer_.find('\n') == std::string::npos && buffer_.find('\r') < buffer_.size() - 1) ending_ = '\r';
}

bool LineReader::fill() {
  const std::string_view chunk = bytes_.next();
  if (!decoder_) {
    buffer_ += chunk;
    return !chunk.empty();
  }
  std::u16string units(chunk.size() + 2, 0);
  char16_t* end = units.data();
  const char* from = chunk.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(decoder_.get(), &end, end + units.size(), &from, from + chunk.size(), nullptr,
                 static_cast<UBool>(chunk.empty()), &status);
  icu::UnicodeString(units.data(), static_cast<std::int32_t>(end - units.data())).toUTF8String(buffer_);
  return !chunk.empty();
}

std::string LineReader::whole(std::size_t max_mebibytes) {
  while (fill()) {
    if (buffer_.size() <= max_mebibytes << 20) continue;
    throw std::invalid_argument(
        fmt::format("{} is over the limit of {} MiB for its format", bytes_.name(), max_mebibytes));
  }
  return std::move(buffer_);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find(ending_, start_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t searched = buffer_.size();
    if (searched > kMaxLineBytes) {
      throw std::invalid_argument(
          fmt::format("line {} of {} is over the limit of 16 MiB", line_ + 1, bytes_.name()));
    }
    if (!fill()) {
      if (buffer_.empty()) return std::nullopt;
      buffer_ += ending_;
    }
    end = buffer_.find(ending_, searched);
  }
  ++line_;
  const std::size_t start = std::exchange(start_, end + 1);
  return std::string_view(buffer_).substr(start, end - start);
}

}  // namespace waymark
