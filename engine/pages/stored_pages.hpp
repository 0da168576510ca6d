// Reads the table `pages`, for the index and for results.
#pragma once

#include "index/page_source.hpp"
#include "store/database.hpp"

namespace waymark {

struct StoredPage {
  std::string url;
  std::string title;
  std::string text;
  Instant last;  // When it was last seen; 1970 if that is unknown.
};

class StoredPages final : public PageSource {
 public:
  explicit StoredPages(Database& db) : db_(db) {}

  Listing list() override;
  void each(PageId after, PageId last, const std::function<bool(const Document&)>& visit) override;

  std::optional<StoredPage> read(PageKey page);
  // Whether it was visited, bookmarked or dated from `after` until before `before`.
  bool seen_between(PageKey page, Instant after, Instant before);

 private:
  Database& db_;
};

}  // namespace waymark
