#include "extract/html.hpp"

#include <absl/strings/ascii.h>
#include <gumbo.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <span>
#include <sstream>

#include "extract/charset.hpp"
#include "os/process.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

constexpr int kMaxDepth = 512;  // As in browsers.
constexpr std::size_t kCharsetWindow = 4096;

constexpr std::string_view kUnreadTags[] = {
    "aside",  "audio",  "button", "canvas",   "datalist", "dialog",   "embed",  "form",
    "head",   "iframe", "menu",   "nav",      "noframes", "noscript", "object", "script",
    "select", "style",  "svg",    "template", "textarea", "title",    "video"};
constexpr std::string_view kUnreadRoles[] = {"alertdialog", "banner", "complementary", "contentinfo",
                                             "dialog",      "form",   "menu",          "menubar",
                                             "navigation",  "search", "textbox",       "toolbar"};
constexpr std::string_view kInlineTags[] = {"a",    "abbr", "b",    "bdi", "bdo",  "big",   "cite", "code",
                                            "data", "del",  "dfn",  "em",  "font", "i",     "ins",  "kbd",
                                            "mark", "q",    "ruby", "s",   "samp", "small", "span", "strong",
                                            "sub",  "sup",  "time", "tt",  "u",    "var",   "wbr"};

bool among(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string tag_of(const GumboElement& element) {
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  GumboStringPiece name = element.original_tag;
  gumbo_tag_from_original_text(&name);
  return name.length == 0 ? "" : absl::AsciiStrToLower(std::string(name.data, name.length));
}

bool has(const GumboElement& element, const char* name) {
  return gumbo_get_attribute(&element.attributes, name) != nullptr;
}

// In lower case and without spaces.
std::string attribute(const GumboElement& element, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&element.attributes, name);
  std::string value = found == nullptr ? "" : absl::AsciiStrToLower(found->value);
  std::erase_if(value, absl::ascii_isspace);
  return value;
}

bool is_hidden(const GumboElement& element) {
  const std::string style = attribute(element, "style");
  return has(element, "hidden") || attribute(element, "aria-hidden") == "true" ||
         style.find("display:none") != std::string::npos ||
         style.find("visibility:hidden") != std::string::npos;
}

// For all robots, or for one, such as "googlebot".
bool forbids_listing(const GumboElement& meta) {
  const std::string name = attribute(meta, "name");
  const GumboAttribute* content = gumbo_get_attribute(&meta.attributes, "content");
  return (name == "robots" || name.ends_with("bot")) && content != nullptr && says_noindex(content->value);
}

struct Place {
  int depth = 0;
  bool read = true;
  bool main = false;
  bool article = false;
  bool preformatted = false;
  bool title = false;
};

Place enter(const GumboElement& element, std::string_view tag, Place place) {
  const std::string role = attribute(element, "role");
  // Within the content, these hold its heading and notes; elsewhere, the site's.
  const bool furniture = (tag == "header" || tag == "footer") && !place.main && !place.article;
  const bool editable = has(element, "contenteditable") && attribute(element, "contenteditable") != "false";
  // A page may hide its whole body until a script has run.
  const bool hidden = is_hidden(element) && tag != "body" && tag != "html";
  place.read &= !among(kUnreadTags, tag) && !among(kUnreadRoles, role) && !furniture && !editable && !hidden;
  place.main |= tag == "main" || role == "main";
  place.article |= tag == "article";
  place.preformatted |= tag == "pre";
  place.title = tag == "title" && element.tag_namespace == GUMBO_NAMESPACE_HTML;
  ++place.depth;
  return place;
}

class Reader {
 public:
  Document read(const GumboNode& root) && {
    walk(root, {});
    document_.text = clean_lines(main_);
    if (document_.text.empty()) document_.text = clean_lines(all_);
    return std::move(document_);
  }

 private:
  void add(std::string text, const Place& place) {
    if (place.title && document_.title.empty()) document_.title = clean_text(text);
    if (!place.preformatted) std::ranges::replace(text, '\n', ' ');
    append(text, place);
  }

  void append(std::string_view text, const Place& place) {
    if (!place.read) return;
    all_ += text;
    if (place.main) main_ += text;
  }

  // NOLINTNEXTLINE(misc-no-recursion): at most kMaxDepth deep.
  void walk(const GumboNode& node, const Place& outer) {
    if (node.type == GUMBO_NODE_TEXT || node.type == GUMBO_NODE_WHITESPACE) add(node.v.text.text, outer);
    if (node.type != GUMBO_NODE_ELEMENT || outer.depth == kMaxDepth) return;
    const GumboElement& element = node.v.element;
    const std::string tag = tag_of(element);
    const Place place = enter(element, tag, outer);
    document_.asks_for_password |= tag == "input" && attribute(element, "type") == "password";
    document_.noindex |= tag == "meta" && forbids_listing(element);
    const char* edge = among(kInlineTags, tag) ? "" : (tag == "td" || tag == "th" ? " " : "\n");
    append(edge, outer);
    for (const void* child : std::span(element.children.data, element.children.length))
      walk(*static_cast<const GumboNode*>(child), place);
    append(edge, place);
  }

  Document document_;
  std::string all_;
  std::string main_;
};

}  // namespace

Document parse_html(std::string_view html) {
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;  // Each would copy the stack of open elements.
  const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> tree(
      gumbo_parse_with_options(&options, html.data(), html.size()), destroy);
  return Reader().read(*tree->root);
}

void filter_html() {
  std::ostringstream html;
  html << std::cin.rdbuf();
  const Document document = parse_html(html.view());
  std::cout << document.asks_for_password << document.noindex << document.title << '\n' << document.text;
}

Document read_html(std::string_view bytes, const std::string& charset) {
  const std::string_view start = bytes.substr(0, kCharsetWindow);
  const std::string declared =
      charset_in(start.substr(std::min({start.find("<meta"), start.find("<META"), start.size()})));
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  const std::string html =
      to_utf8(bytes, !charset.empty() || declared.starts_with("utf-16") ? charset : declared);
  const std::string output = run_parser(os::sibling_program("waymark"), {"fetch", "--read-html"}, html);
  const std::size_t end = output.find('\n', 2);
  if (end == std::string::npos) throw NoText("it could not be read");
  return {clean_text(output.substr(2, end - 2)), clean_lines(std::string_view(output).substr(end)),
          output[0] == '1', output[1] == '1'};
}

}  // namespace waymark
