#include "fetch/public_copy.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "extract/charset.hpp"
#include "extract/html.hpp"
#include "extract/pdf.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

// A longer page may have a sign-in box beside its text, or be about an error.
constexpr std::size_t kLongestNotice = 1000;

constexpr std::string_view kNoticePhrases[] = {" 403 ",
                                               " 404 ",
                                               " access denied ",
                                               " are you a robot ",
                                               " attention required ",
                                               " captcha ",
                                               " enable javascript ",
                                               " forbidden ",
                                               " just a moment ",
                                               " log in ",
                                               " login ",
                                               " not found ",
                                               " service unavailable ",
                                               " sign in ",
                                               " unauthorized "};

bool sounds_like_a_notice(const Document& document) {
  std::string words = " ";
  for (const std::string& word :
       split_words(document.title + ' ' + document.text.substr(0, document.text.find('\n'))))
    words.append(word).push_back(' ');
  return std::ranges::any_of(
      kNoticePhrases, [&](std::string_view phrase) { return words.find(phrase) != std::string::npos; });
}

// Whether they share at least half the words of the shorter.
bool titles_agree(std::string_view first, std::string_view second) {
  std::vector<std::string> shorter = split_words(first);
  std::vector<std::string> longer = split_words(second);
  if (shorter.size() > longer.size()) std::swap(shorter, longer);
  const auto shared = std::ranges::count_if(
      shorter, [&](const std::string& word) { return std::ranges::count(longer, word) != 0; });
  return 2 * shared >= std::ssize(shorter);
}

Document read_body(const Response& response) {
  const std::string type = absl::AsciiStrToLower(response.content_type);
  const std::string charset = charset_in(type);
  if (type.empty() ? response.body.starts_with('<')
                   : type.starts_with("text/html") || type.starts_with("application/xhtml+xml"))
    return read_html(response.body, charset);
  if (type.starts_with("text/plain") || type.starts_with("text/markdown"))
    return {.text = clean_lines(to_utf8(response.body, charset))};
  if (is_pdf(response.body)) return read_pdf(response.body);
  throw NoText("it is not HTML, plain text or PDF");
}

}  // namespace

Document read_public_copy(const Response& response, const Url& url, std::string_view title) {
  if (!response.problem.empty()) throw NoText(response.problem);
  Document document = read_body(response);
  document.noindex |= response.noindex;
  const bool brief = document.text.size() <= kLongestNotice;
  const bool moved = page_key(response.url) != page_key(url);
  const bool same_title = !title.empty() && !document.title.empty() && titles_agree(title, document.title);
  if (document.asks_for_password && (brief || (moved && !same_title))) throw NoText("it asks to sign in");
  if (document.text.empty()) throw NoText("it has no text without scripts");
  if (brief && sounds_like_a_notice(document)) throw NoText("it is a sign-in or error page");
  const bool to_front_page = response.url.path == "/" && url.path != "/";
  if (moved && !same_title && (to_front_page || !titles_agree(title, document.title)))
    throw NoText("it redirects to another page");
  return document;
}

}  // namespace waymark
