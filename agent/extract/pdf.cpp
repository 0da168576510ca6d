#include "extract/pdf.hpp"

#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxPreamble = 1024;  // Readers accept this much before the signature.

// The title comes first, if there is one.
std::string title_of(std::string_view bytes) {
  constexpr std::string_view kLabel = "Title:";
  const std::string facts = run_parser("pdfinfo", {"-enc", "UTF-8", "-"}, bytes);
  return facts.starts_with(kLabel) ? clean_text(facts.substr(kLabel.size(), facts.find('\n') - kLabel.size()))
                                   : "";
}

}  // namespace

bool is_pdf(std::string_view bytes) {
  return bytes.substr(0, kMaxPreamble).find("%PDF-") != std::string_view::npos;
}

Document read_pdf(std::string_view bytes) {
  if (!is_pdf(bytes)) throw NoText("it is not a PDF");
  std::string text = clean_lines(run_parser("pdftotext", {"-q", "-enc", "UTF-8", "-", "-"}, bytes));
  if (text.empty()) throw NoText("it has no text; it may be a scan");
  return {title_of(bytes), std::move(text)};
}

}  // namespace waymark
