// Waymark's index and its default ranking, proximity and boosts included.
#include "base/bytes.hpp"
#include "index/index.hpp"
#include "lab/speed/engine.hpp"
#include "search/finder.hpp"
#include "search/index_folder.hpp"

namespace waymark::lab {
namespace {

namespace fs = std::filesystem;

constexpr Day kToday{std::chrono::days(20000)};
constexpr std::uint32_t kMinutesPerPage = 5;
constexpr std::uint32_t kMaxPages = 4'000'000;

// The pages were read one after another until today, and every tenth has some merit. So the boosts differ,
// which makes pruning harder, as it is in a real profile.
PageFacts facts_of(std::uint32_t number, std::uint32_t pages) {
  const std::uint32_t seen = minute_number(kToday) - std::min(pages - number, kMaxPages) * kMinutesPerPage;
  const std::uint32_t chance = number * 2654435761U >> 16;
  return {PageKey{number}, PageId{number}, seen, seen,
          static_cast<std::uint8_t>(chance % 10 == 0 ? chance / 10 % 8 : 0)};
}

class SpooledPages final : public PageSource {
 public:
  explicit SpooledPages(fs::path spool) : spool_(std::move(spool)) {}

  Listing list() override { return {}; }

  // Nothing retires, so it is asked once, for all.
  void each(PageId /*after*/, PageId /*last*/, const std::function<bool(const Document&)>& visit) override {
    std::uint32_t pages = 0;
    each_spooled_page(spool_, [&](const CorpusPage& /*page*/) { ++pages; });
    std::uint32_t number = 0;
    each_spooled_page(spool_, [&](const CorpusPage& page) {
      visit({facts_of(++number, pages), page.url, page.title, page.text});
    });
  }

 private:
  fs::path spool_;
};

void build(const fs::path& spool, const fs::path& folder) {
  IndexFolder files(folder);
  Index index(files, kToday);
  SpooledPages pages(spool);
  index.follow(pages, {});
  while (index.tend(pages, Pace::rest)) {
  }
}

TimeQueries open(const fs::path& folder) {
  std::vector<Part> parts;
  for (std::unique_ptr<SegmentFile>& file : IndexFolder(folder).open_all()) {
    parts.push_back(make_part(std::make_shared<Segment>(std::move(file)), kToday,
                              [](const PageFacts& /*page*/) { return true; }));
  }
  std::ranges::sort(parts, {}, &Part::first);
  return one_by_one([index = std::make_shared<Snapshot>(std::move(parts), kToday)](const SpeedQuery& query) {
    return time_search([&] {
      return Finder(*index, {.query = query.text, .depth = kTopHits, .now = kToday}, {}).hits().size();
    });
  });
}

}  // namespace

Engine waymark_engine() { return {build, open}; }

}  // namespace waymark::lab
