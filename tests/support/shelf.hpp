// An index over pages and files in memory, where faults can be made.
#pragma once

#include <list>
#include <map>

#include "index/index.hpp"
#include "search/finder.hpp"

namespace waymark::test {

// Noon on Friday, 16 January 2026, in UTC.
inline constexpr Instant kNow = Day(std::chrono::days(20'469)) + std::chrono::hours(12);

class MemoryFiles final : public SegmentFiles {
 public:
  struct File {
    std::string bytes;
    bool touched = false;  // By something other than the index.
  };

  std::vector<std::unique_ptr<SegmentFile>> open_all() override;
  std::unique_ptr<NewSegmentFile> create() override;

  bool holds(std::string_view bytes) const;

  std::list<std::shared_ptr<File>> files;
  std::size_t room = ~std::size_t{0};  // The bytes that can still be written.
};

struct ShelfPage {
  std::string title;
  std::string text;
  std::string url = "https://a.example/";
  std::vector<Instant> visits{kNow};  // In order.
  std::uint8_t merit = 0;
  PageKey key{};  // That of its first id, unless it is given.
};

class Shelf : public PageSource {
 public:
  Listing list() override;
  void each(PageId after, PageId last, const std::function<bool(const Document&)>& visit) override;

  // The index sees these changes after `follow`.
  PageId add(ShelfPage page);
  void retire(PageId id);
  void follow();

  void restart();
  void settle();

  // Valid until the next call.
  Finder& find(SearchRequest request);
  // Best first.
  std::vector<PageId> ids(const SearchRequest& request);

  std::map<PageId, ShelfPage> pages;
  MemoryFiles files;
  std::unique_ptr<Index> index = std::make_unique<Index>(files, day_of(kNow));

 private:
  PageId highest_{};
  std::vector<PageId> retired_;
  std::map<PageKey, std::vector<Instant>> visits_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::unique_ptr<Finder> finder_;
};

}  // namespace waymark::test
