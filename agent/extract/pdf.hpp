#pragma once

#include "extract/document.hpp"

namespace waymark {

inline constexpr std::size_t kMaxPdfBytes = std::size_t{64} << 20;

bool is_pdf(std::string_view bytes);

// Through Poppler's programs. Throws NoText.
Document read_pdf(std::string_view bytes);

}  // namespace waymark
