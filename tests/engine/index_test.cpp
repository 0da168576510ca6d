#include <catch2/catch.hpp>
#include <random>

#include "support/shelf.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

using Ids = std::vector<PageId>;

constexpr std::size_t kAnyRoom = ~std::size_t{0};

// Lexicons leave out what a key shares with the one before, so bytes alone would not tell.
bool files_have(MemoryFiles& files, std::string_view word) {
  for (std::unique_ptr<SegmentFile>& file : files.open_all()) {
    const Segment segment(std::move(file));
    if (segment.spellings().find(word)) return true;
    for (Lexicon::Cursor term = segment.terms().from(""); term; term.next()) {
      if (term.key().substr(1) == word) return true;
    }
  }
  return false;
}

// Drives an index as the agent does. Each state of a page has a word that all states of that page have.
class Driver {
 public:
  explicit Driver(std::uint32_t seed) : random_(seed) {}

  void step() {
    const std::uint32_t dice = below(20);
    if (dice < 6) {
      for (std::uint32_t left = 1 + below(below(5) == 0 ? 60 : 3); left > 0; --left) add(++keys_);
    } else if (dice < 12) {
      alter(dice % 3);
    } else if (dice < 15) {
      tend();
    } else if (dice < 17) {
      damage();
    } else if (dice < 18) {
      shelf_.index = std::make_unique<Index>(shelf_.files, day_of(kNow));
      open_ = false;
    } else {
      shelf_.files.room = dice == 18 ? below(1500) : kAnyRoom;
    }
    // Changes pile up as in a long job, or are lost to a crash.
    if (below(3) != 0) catch_up();
  }

  void finish() {
    shelf_.files.room = kAnyRoom;
    catch_up();
    shelf_.settle();
    check(true);
    CHECK(shelf_.files.files.size() == shelf_.index->snapshot(day_of(kNow))->parts.size());
  }

 private:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  static std::string own_word(PageKey key) { return "own" + std::to_string(static_cast<int>(key)) + "z"; }

  void add(int number) {
    const auto key = static_cast<PageKey>(number);
    shelf_.add({.text = "every " + own_word(key) + (below(2) == 0 ? " red fox" : " fox red"), .key = key});
  }

  // Changes, deletes or forgets.
  void alter(std::uint32_t how) {
    if (shelf_.pages.empty()) return;
    const auto page = std::next(shelf_.pages.begin(), below(shelf_.pages.size()));
    const PageKey key = page->second.key;
    shelf_.retire(page->first);
    if (how == 0) add(static_cast<int>(key));
    if (how == 2) forgotten_.push_back(key);
  }

  void tend() {
    try {
      if (open_) shelf_.index->tend(shelf_, below(3) == 0 ? Pace::busy : Pace::rest);
    } catch (const std::runtime_error&) {
      REQUIRE(shelf_.files.room != kAnyRoom);
    }
  }

  void damage() {
    auto& files = shelf_.files.files;
    if (files.empty()) return;
    const std::shared_ptr<MemoryFiles::File> file = *std::next(files.begin(), below(files.size()));
    const std::uint32_t how = file->bytes.empty() ? 0 : below(4);
    if (how == 0) files.remove(file);
    if (how == 1) file->bytes.resize(below(file->bytes.size()));
    if (how == 2) file->bytes[below(file->bytes.size())] ^= static_cast<char>(1 << below(8));
    // As when a crash comes between a merge and the removal of its pieces.
    if (how == 3) spare_ = std::make_shared<MemoryFiles::File>(*file);
    file->touched = true;
  }

  void catch_up() {
    bool whole = true;
    try {
      if (!open_ || !shelf_.index->intact()) {
        open_ = false;
        if (spare_) shelf_.files.files.push_back(std::exchange(spare_, nullptr));
        shelf_.index->open(shelf_);
        open_ = true;
      }
      shelf_.follow();
    } catch (const std::runtime_error&) {
      REQUIRE(shelf_.files.room != kAnyRoom);
      whole = false;
    }
    if (!open_) return;
    if (!forgotten_.empty()) shelf_.index->purge(forgotten_);
    for (const PageKey key : std::exchange(forgotten_, {}))
      REQUIRE_FALSE(files_have(shelf_.files, own_word(key)));
    check(whole);
  }

  // On a full disk the latest pages may be missing, but no retired one may show.
  void check(bool whole) {
    for (const std::string text : {"every", "red fox"}) {
      Ids wanted;
      for (const auto& [id, page] : shelf_.pages) {
        if (page.text.find(text) != std::string::npos) wanted.push_back(id);
      }
      Ids found = shelf_.ids({'"' + text + '"', 10'000});
      std::ranges::sort(found);
      if (!whole) wanted.resize(std::min(wanted.size(), found.size()));
      REQUIRE(found == wanted);
    }
  }

  std::mt19937 random_;
  Shelf shelf_;
  int keys_ = 0;
  bool open_ = true;
  std::vector<PageKey> forgotten_;
  std::shared_ptr<MemoryFiles::File> spare_;
};

PageId add_alone(Shelf& shelf, const std::string& text) {
  const PageId id = shelf.add({.text = text});
  shelf.follow();
  return id;
}

}  // namespace

TEST_CASE("the index follows its pages through changes, crashes, damage and a full disk", "[search][index]") {
  for (std::uint32_t round = 0; round < 20; ++round) {
    Driver driver(Catch::rngSeed() * 100 + round);
    for (int step = 0; step < 120; ++step) {
      CAPTURE(round, step);
      driver.step();
    }
    driver.finish();
  }
}

TEST_CASE("a forgotten spelling leaves the files though its stem lives on", "[search][index]") {
  Shelf shelf;
  Ids kept;
  for (int page = 0; page < 20; ++page) kept.push_back(shelf.add({.text = "horses gallop"}));
  shelf.follow();
  const PageId secret = add_alone(shelf, "zebras galloping");
  const std::array key{shelf.pages[secret].key};
  shelf.retire(secret);
  const bool merged = GENERATE(false, true);
  if (merged) shelf.settle();
  shelf.follow();
  REQUIRE(files_have(shelf.files, "galloping"));

  shelf.index->purge(key);
  for (int stage = 0; stage < 2; ++stage, shelf.settle()) {
    CHECK_FALSE(files_have(shelf.files, "galloping"));
    CHECK_FALSE(shelf.files.holds("zebra"));
    CHECK(shelf.ids({"galloping zebras", 100}) == kept);
  }
  CHECK(files_have(shelf.files, "gallop"));
}

TEST_CASE("sound files are used again after a restart, and those of other pages are not", "[search][index]") {
  Shelf shelf;
  const PageId id = add_alone(shelf, "zebra");
  add_alone(shelf, "quagga");
  shelf.files.room = 0;
  shelf.restart();
  CHECK(shelf.ids({"zebra"}) == Ids{id});

  Shelf other;
  other.add({.text = "okapi", .key = PageKey{77}});
  other.files.files = shelf.files.files;
  other.restart();
  other.follow();
  CHECK(other.ids({"zebra quagga"}).empty());
  CHECK(other.ids({"okapi"}).size() == 1);
  CHECK(other.files.files.size() == 1);
}

TEST_CASE("segments stay few, however many pages come one by one", "[search][index]") {
  Shelf shelf;
  for (int page = 0; page < 200; ++page) {
    add_alone(shelf, "page number " + std::to_string(page));
    shelf.index->tend(shelf, Pace::busy);
  }
  CHECK(shelf.files.files.size() < 30);
  shelf.settle();
  CHECK(shelf.files.files.size() <= 3);
  CHECK(shelf.ids({"page", 1000}).size() == 200);
}

TEST_CASE("a snapshot outlives the files that it reads", "[search][index]") {
  Shelf shelf;
  const PageId id = add_alone(shelf, "zebra");
  const std::shared_ptr<const Snapshot> before = shelf.index->snapshot(day_of(kNow));
  shelf.retire(id);
  shelf.follow();
  shelf.settle();
  CHECK(shelf.files.files.empty());
  CHECK(shelf.ids({"zebra"}).empty());
  CHECK(Finder(*before, {"zebra"}, {}).hits().size() == 1);
}
