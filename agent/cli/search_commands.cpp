#include <absl/strings/str_join.h>
#include <unicode/utf8.h>

#include <iostream>

#include "cli/commands.hpp"
#include "os/terminal.hpp"
#include "text/clean.hpp"

namespace waymark::cli {
namespace {

// The agent has made the text one clean line.
std::string emphasised(const std::string& text, const Json& matches) {
  if (!os::output_takes_styles()) return text;
  std::string styled;
  std::size_t point = 0;
  for (const char byte : text) {
    if (!U8_IS_TRAIL(byte)) {
      for (const Json& match : matches)
        styled += match[0] == point ? "\x1b[1m" : match[1] == point ? "\x1b[0m" : "";
      ++point;
    }
    styled += byte;
  }
  return styled + "\x1b[0m";
}

void show_found(std::ostream& out, const Json& found) {
  for (const Json& note : found.value("notes", Json::array()))
    out << clean_text(note.get<std::string>()) << '\n';
  if (found.contains("suggestion")) out << "Did you mean: " << found["suggestion"].get<std::string>() << '\n';
  if (found["results"].empty()) out << "No page matches.\n";
  const char* gap = found.size() > 1 ? "\n" : "";
  for (const Json& page : found["results"]) {
    out << std::exchange(gap, "\n");
    if (page["title"] != "") out << emphasised(page["title"], page["highlights"]["title"]) << '\n';
    out << "  " << page["url"].get<std::string>();
    if (page.contains("time"))
      out << "  (" << page["time"].get<std::string>().substr(0, std::size("2026-01-05") - 1) << ')';
    out << '\n';
    if (page["snippet"] != "")
      out << "  " << emphasised(page["snippet"], page["highlights"]["snippet"]) << '\n';
  }
}

}  // namespace

void add_search_commands(const Command& waymark) {
  const Command search =
      waymark.add("search", "Search everything that you have read",
                  {"search sqlite database locked", R"(search '"write-ahead log" -postgres site:sqlite.org')",
                   "search title:cmake after:last month --limit 3"},
                  [](Invocation& in) {
                    in.params["query"] = absl::StrJoin(in.words, " ");
                    calls("search", show_found)(in);
                  });
  search.free_words(R"(Words, "phrases", +word, -word, OR, site:, title:, before: and after:)").required();
  search.number("--limit", "limit", "At most this many pages (default: 10)");
  search.number("--offset", "offset", "Leave out this many of the best");
  search.toggle("--prefix", "prefix", "The last word may be the start of a longer one");
  search.text("--model", "model", "tfidf, bm25, dirichlet, bb2, in_expb2, in_expc2 or inl2").type("NAME");
}

}  // namespace waymark::cli
