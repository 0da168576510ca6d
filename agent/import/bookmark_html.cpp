// The Netscape bookmark file, which every browser and bookmark service exports.
#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <gumbo.h>
#include <unicode/utf8.h>

#include <memory_resource>

#include "import/fields.hpp"
#include "import/formats.hpp"
#include "text/clean.hpp"

namespace waymark {
namespace {

// Gumbo would put U+FFFD in silently.
void require_utf8(std::string_view html, const std::string& name) {
  for (std::size_t at = 0; at < html.size();) {
    UChar32 character = 0;
    U8_NEXT(byte_data(html), at, html.size(), character);
    if (character >= 0) continue;
    throw std::invalid_argument(fmt::format("line {} of {} is not in UTF-8; save the file in that encoding",
                                            1 + std::ranges::count(html.substr(0, at), '\n'), name));
  }
}

std::string_view attribute(const GumboElement& element, const char* name) {
  const GumboAttribute* found = gumbo_get_attribute(&element.attributes, name);
  return found == nullptr ? "" : found->value;
}

// In seconds, by the format; some services write milliseconds or microseconds.
std::optional<Instant> added_at(const GumboElement& link) {
  constexpr std::int64_t kFirstInMillis = 100'000'000'000;
  std::int64_t count = 0;
  if (!absl::SimpleAtoi(std::string(attribute(link, "add_date")), &count) || count <= 0) return std::nullopt;
  if (count < kFirstInMillis) return plausible_time(count * 1000);
  return plausible_time(count < kFirstInMillis * 1000 ? count : count / 1000);
}

// The format leaves its elements open, so where a parser nests them varies. Only their order is relied on: a
// heading names the next list, and a description follows its link.
class Walk {
 public:
  explicit Walk(Importer& importer) : importer_(importer) {}

  void run(const GumboNode* root) {
    std::vector<std::pair<const GumboNode*, unsigned>> path{{root, 0}};
    while (!path.empty()) {
      const GumboElement& element = path.back().first->v.element;
      if (path.back().second == element.children.length) {
        close(element);
        path.pop_back();
        continue;
      }
      const auto* child = static_cast<const GumboNode*>(element.children.data[path.back().second++]);
      if (child->type == GUMBO_NODE_ELEMENT) {
        open(child->v.element);
        path.emplace_back(child, 0);
      } else if ((child->type == GUMBO_NODE_TEXT || child->type == GUMBO_NODE_WHITESPACE) &&
                 text_ != nullptr) {
        *text_ += child->v.text.text;
      }
    }
    end_bookmark();
  }

 private:
  void open(const GumboElement& element) {
    if (element.tag == GUMBO_TAG_DD) {
      text_ = &note_;
    } else if (element.tag == GUMBO_TAG_A && text_ != &note_) {
      end_bookmark();
      link_ = &element;
      text_ = &title_;
    } else if (element.tag == GUMBO_TAG_DT) {
      end_bookmark();
    } else if (element.tag == GUMBO_TAG_H3) {
      end_bookmark();
      heading_.clear();
      text_ = &heading_;
    } else if (element.tag == GUMBO_TAG_DL) {
      end_bookmark();
      folders_.push_back(subfolder(folders_.back(), std::exchange(heading_, {})));
    } else if (element.tag == GUMBO_TAG_BR && text_ != nullptr) {
      *text_ += ' ';
    }
  }

  void close(const GumboElement& element) {
    if (&element == link_ || element.tag == GUMBO_TAG_H3 || element.tag == GUMBO_TAG_DD) text_ = nullptr;
    if (element.tag != GUMBO_TAG_DL) return;
    end_bookmark();
    folders_.pop_back();
  }

  void end_bookmark() {
    if (const GumboElement* link = std::exchange(link_, nullptr)) {
      importer_.attempt({"line", link->start_pos.line}, [&] {
        importer_.add(Bookmark{web_url(attribute(*link, "href")), added_at(*link), clean_text(title_),
                               folders_.back(), clean_text(attribute(*link, "tags")), clean_text(note_)});
      });
    }
    title_.clear();
    note_.clear();
    text_ = nullptr;
  }

  Importer& importer_;
  std::vector<std::string> folders_{""};
  const GumboElement* link_ = nullptr;
  std::string heading_, title_, note_;
  std::string* text_ = nullptr;  // Which of those is being read.
};

}  // namespace

void import_bookmark_html(const std::string& html, const std::string& name, Importer& importer) {
  require_utf8(html, name);
  // Gumbo frees its tree by recursion, which deep nesting would overflow.
  std::pmr::monotonic_buffer_resource arena;
  GumboOptions options = kGumboDefaultOptions;
  options.userdata = &arena;
  options.allocator = [](void* from, std::size_t size) {
    return static_cast<std::pmr::monotonic_buffer_resource*>(from)->allocate(size);
  };
  options.deallocator = [](void*, void*) {};
  options.max_errors = 0;
  Walk(importer).run(gumbo_parse_with_options(&options, html.data(), html.size())->root);
}

}  // namespace waymark
