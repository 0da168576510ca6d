// `--rng-seed N` gives other collections and queries.
#include <catch2/catch.hpp>

#include "search/proximity.hpp"
#include "support/collection.hpp"

using namespace waymark;
using namespace waymark::test;

namespace {

constexpr std::size_t kEverything = 20'000;

using Ranking = std::vector<std::pair<PageId, float>>;

Ranking ranking(std::span<const Hit> hits, std::size_t depth) {
  Ranking best;
  for (const Hit& hit : hits.first(std::min(depth, hits.size()))) best.emplace_back(hit.facts->id, hit.score);
  return best;
}

// Empty if they are the same.
std::string difference(const Ranking& pruned, const Ranking& whole) {
  const auto [a, b] = std::ranges::mismatch(pruned, whole);
  if (a == pruned.end() && b == whole.end()) return "";
  std::ostringstream out;
  out << std::setprecision(9) << "at rank " << a - pruned.begin();
  if (a != pruned.end()) out << ", pruned has page " << static_cast<int>(a->first) << " with " << a->second;
  if (b != whole.end())
    out << ", exhaustive has page " << static_cast<int>(b->first) << " with " << b->second;
  return out.str();
}

// Empty if the hits are those pages, each once.
std::string difference(std::span<const Hit> hits, const std::vector<PageId>& wanted) {
  std::vector<int> balance(kEverything);
  for (const Hit& hit : hits) ++balance[static_cast<std::size_t>(hit.facts->id)];
  for (const PageId id : wanted) {
    if (--balance[static_cast<std::size_t>(id)] < 0)
      return "lacks page " + std::to_string(static_cast<int>(id));
  }
  if (hits.size() == wanted.size()) return "";
  return "has page " + std::to_string(std::ranges::max_element(balance) - balance.begin()) + " too often";
}

void check_query(Collection& collection, const RandomQuery& query, int round) {
  const std::string text = query.text();
  const std::vector<PageId> wanted = collection.matches(query);
  // The default model has bounds of its own, so it gets every query.
  for (const Model model : {kDefaultModel, static_cast<Model>(round % kModelNames.size())}) {
    SearchRequest request{text, kEverything, query.prefix(), model};
    CAPTURE(text, request.prefix, kModelNames[static_cast<int>(model)]);
    const std::vector<Hit> whole = collection.shelf.find(request).hits();
    REQUIRE(difference(whole, wanted) == "");
    for (const std::size_t depth : {1, 10, 21 + round % 200}) {
      CAPTURE(request.depth = depth);
      REQUIRE(difference(ranking(collection.shelf.find(request).hits(), kEverything),
                         ranking(whole, depth)) == "");
    }
  }
}

}  // namespace

TEST_CASE("pruned results equal exhaustive ones, which are the pages that match", "[search][pruning]") {
  Collection collection(Catch::rngSeed());
  const auto snapshot = [&] { return collection.shelf.index->snapshot(day_of(kNow)); };
  REQUIRE(snapshot()->parts.size() == 5);
  REQUIRE(std::popcount(snapshot()->languages) >= 3);
  for (const bool merged : {false, true}) {
    CAPTURE(merged);
    if (merged) collection.shelf.settle();
    for (int round = 0; round < 280; ++round) check_query(collection, collection.query(), round);
  }
  CHECK(snapshot()->parts.size() < 5);
}

TEST_CASE("a page's score is the sum over its words, times its boost", "[search][pruning]") {
  Collection collection(Catch::rngSeed() + 1);
  const auto snapshot = collection.shelf.index->snapshot(day_of(kNow));
  for (std::size_t round = 0; round < 42; ++round) {
    const RandomQuery query = collection.plain_query();
    const std::string text = query.text();
    const auto model = static_cast<Model>(round % kModelNames.size());
    CAPTURE(text, kModelNames[round % kModelNames.size()]);
    const std::vector<double> scores = collection.scores(query, model);
    std::size_t rank = 0;
    for (const Hit& hit : collection.shelf.find({text, kEverything, false, model}).hits()) {
      const double wanted = scores[static_cast<std::size_t>(hit.facts->id)] *
                            snapshot->parts[hit.part].boosts->pages[hit.page].boost();
      const bool may_gain = rank++ < kProximityDepth && query.demands.size() > 1;
      if (hit.score < wanted * 0.9999 || (!may_gain && hit.score > wanted * 1.0001))
        FAIL("rank " << rank << " scores " << hit.score << ", not " << wanted);
    }
  }
}
