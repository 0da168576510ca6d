#include "pages/stored_pages.hpp"

#include "pages/texts.hpp"

namespace waymark {
namespace {

// A long read would keep the journal from being emptied.
constexpr int kPagesPerRead = 64;

// A page whose text is damaged can still be found by its title.
std::string text_of(std::string_view packed) try {
  return packed.empty() ? "" : unpack_text(packed);
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace

PageSource::Listing StoredPages::list() {
  Listing listing;
  db_.each<PageId, PageKey>("SELECT id, page FROM pages ORDER BY id",
                            [&](PageId id, PageKey key) { listing.pages.emplace_back(id, key); });
  listing.highest =
      db_.value<PageId>("SELECT seq FROM sqlite_sequence WHERE name = 'pages'").value_or(PageId());
  return listing;
}

void StoredPages::each(PageId after, PageId last, const std::function<bool(const Document&)>& visit) {
  // Pages that arrive meanwhile wait for the next call, so that this one ends.
  last = std::min(last, db_.value<PageId>("SELECT max(id) FROM pages").value_or(PageId()));
  for (bool more = true; more;) {
    const auto rows = db_.rows<PageId, PageKey, Instant, Instant, std::uint8_t, std::string, std::string,
                               std::string, std::string>(
        "SELECT pages.id, pages.page, first, last, merit / 10, pages.url, pages.title, keywords, body FROM "
        "pages "
        "LEFT JOIN texts ON texts.id = text WHERE pages.id > ? AND pages.id <= ? ORDER BY pages.id LIMIT ?",
        after, last, kPagesPerRead);
    more = rows.size() == kPagesPerRead;
    for (const auto& [id, key, first, seen, merit, url, title, keywords, body] : rows) {
      if (!visit({{key, id, minute_number(first), minute_number(seen), merit},
                  url,
                  title,
                  text_of(body),
                  keywords}))
        return;
      after = id;
    }
  }
}

std::optional<StoredPage> StoredPages::read(PageKey page) {
  std::optional<StoredPage> found;
  db_.each<std::string, std::string, std::string_view, Instant>(
      "SELECT pages.url, pages.title, body, last FROM pages LEFT JOIN texts ON texts.id = text WHERE "
      "pages.page = ?",
      [&](std::string url, std::string title, std::string_view body, Instant last) {
        found = {std::move(url), std::move(title), text_of(body), last};
      },
      page);
  return found;
}

bool StoredPages::seen_between(PageKey page, Instant after, Instant before) {
  return db_.count(
             "SELECT 1 FROM visits WHERE page = ?1 AND time >= ?2 AND time < ?3 AND NOT hidden UNION ALL "
             "SELECT 1 FROM bookmarks WHERE page = ?1 AND time >= ?2 AND time < ?3 UNION ALL "
             "SELECT 1 FROM texts WHERE page = ?1 AND origin = 'import' AND time >= ?2 AND time < ?3 LIMIT 1",
             page, after, before) != 0;
}

}  // namespace waymark
