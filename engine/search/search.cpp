#include "search/search.hpp"

#include <absl/container/flat_hash_set.h>

#include "search/spelling.hpp"
#include "text/words.hpp"

namespace waymark {
namespace {

constexpr std::size_t kMaxCorrected = 3;  // More unknown words are a paste, not slips.

// The lexicon still has the words of retired pages, and those must not show.
bool is_on_a_page(const Snapshot& index, const std::string& word) {
  return !Finder(index, {.query = '"' + word + '"', .depth = 1}, {}).hits().empty();
}

std::string suggest(const Snapshot& index, const Finder& finder) {
  std::vector<std::string_view> unknown = finder.unknown_words();
  if (unknown.empty() || unknown.size() > kMaxCorrected) return "";
  const std::string& typed = finder.query().text;
  std::string respelt = typed;
  std::ranges::sort(unknown, std::greater(), [](std::string_view word) { return word.data(); });
  for (const std::string_view word : unknown) {
    const std::vector<std::string> near = corrections(index, strip_accents(fold(word)));
    const auto best =
        std::ranges::find_if(near, [&](const std::string& other) { return is_on_a_page(index, other); });
    if (best != near.end()) respelt.replace(word.data() - typed.data(), word.size(), *best);
  }
  return respelt == typed ? "" : respelt;
}

}  // namespace

Found search_pages(const Snapshot& index, StoredPages& pages, const SearchRequest& request,
                   std::size_t offset) {
  Finder finder(index, request, [&](PageKey page, Instant after, Instant before) {
    return pages.seen_between(page, after, before);
  });
  Found found{.suggestion = suggest(index, finder), .notes = finder.query().notes};
  // While the index catches up, it may have two states of a page, or one that is gone.
  absl::flat_hash_set<PageKey> shown;
  for (const Hit& hit : std::span(finder.hits()).subspan(std::min(offset, finder.hits().size()))) {
    std::optional<StoredPage> page =
        shown.insert(hit.facts->key).second ? pages.read(hit.facts->key) : std::nullopt;
    if (!page) continue;
    const std::vector<Occurrence> occurrences = finder.occurrences(hit);
    found.pages.push_back({std::move(page->url), highlight_title(page->title, occurrences),
                           make_snippet(page->text, text_start(*hit.facts), occurrences), hit.score,
                           page->last});
  }
  return found;
}

}  // namespace waymark
