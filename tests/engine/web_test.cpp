// The web of trust, on marks that are put straight into an index.
#include "trust/web.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "trust/voices.hpp"

using namespace waymark;

namespace {

constexpr std::uint32_t kMe = 0;

// Member 1 is oneself as a colleague, and has invited everyone unless a test says otherwise.
struct Web {
  explicit Web(std::uint32_t members = 8) {
    colleagues.push_back({.author = AuthorId{1}, .me = true});
    for (std::uint32_t number = 2; number <= members; ++number)
      colleagues.push_back({.author = AuthorId{number}, .inviter = 0});
  }

  void mark(std::uint32_t author, std::int64_t page, int weight = 80, std::uint16_t seen = 0) {
    web.release(index, PageKey{page});
    index.add(PageKey{page}, {7},
              {.row = ++rows,
               .author = AuthorId{author},
               .weight = static_cast<std::int8_t>(weight),
               .seen = seen});
  }

  // The first marks them a day after the second.
  void agree(std::uint32_t later, std::uint32_t earlier, int pages) {
    for (; pages > 0; --pages) {
      mark(earlier, ++next_page);
      mark(later, next_page, 80, 1);
    }
  }

  const Standing& of(std::uint32_t number) {
    web.update(index, colleagues, weights, day_from_number(today));
    return colleagues.at(number - 1).standing;
  }

  MarkIndex index;
  TrustWeb web;
  std::vector<Colleague> colleagues;
  TrustWeights weights = default_weights().trust;
  std::uint32_t rows = 0;
  std::int64_t next_page = 1000;
  std::int64_t today = 0;
};

}  // namespace

TEST_CASE_METHOD(Web, "trust spreads over three hops and no further") {
  agree(kMe, 2, 12);
  for (std::uint32_t member = 2; member < 5; ++member) agree(member, member + 1, 12);
  for (std::uint32_t member = 2; member < 5; ++member) {
    CHECK(of(member).hops == static_cast<int>(member) - 1);
    CHECK(of(member).trust > 0.8);
  }
  CHECK(of(5).trust == 0.5);
  weights.hops = 1;
  CHECK(of(3).trust == 0.5);
}

TEST_CASE_METHOD(Web,
                 "nothing counts twice: not a page with many witnesses, nor the echo of one's own word") {
  for (std::uint32_t witness = 2; witness < 7; ++witness) {
    agree(kMe, witness, 12);
    mark(witness, 1, 80, 1);
  }
  mark(7, 1);
  CHECK(of(7).in_all.agreed > 0.5);
  CHECK(of(7).in_all.agreed < 1);

  const double before = of(2).trust;
  agree(2, 8, 40);
  CHECK(of(8).hops == 2);
  CHECK(of(2).trust == Approx(before));
}

TEST_CASE_METHOD(Web, "strangers who agree with each other vouch for nobody") {
  for (std::uint32_t member = 3; member <= 8; ++member) agree(2, member, 20);
  CHECK(of(2).trust == 0.5);
}

TEST_CASE_METHOD(Web, "copying one's shared marks earns next to nothing, whatever day the copies bear") {
  for (std::int64_t page = 0; page < 50; ++page) {
    mark(kMe, page);
    web.publish(index, PageKey{page}, moment(5, 5));
    mark(2, page, 80, 6);
    mark(3, page, 80, 4);
  }
  CHECK(of(2).in_all.agreed == 1);
  CHECK(of(2).hops == 0);
  CHECK(of(3).in_all.agreed > 30);
}

TEST_CASE_METHOD(Web, "evidence fades by half in a year") {
  mark(kMe, 1);
  mark(2, 1, -80);
  const double fresh = of(2).in_all.disagreed;
  today = 365;
  CHECK(of(2).in_all.disagreed == Approx(fresh / 2).margin(1e-5));
}

TEST_CASE_METHOD(Web, "a newcomer with no history starts from their inviter") {
  colleagues[1].vouched = true;
  agree(2, 3, 12);
  mark(2, 1);
  mark(4, 1, -80);
  CHECK(of(2).hops == 1);
  CHECK(of(3).trust > 0.7);
  CHECK(of(4).trust < 0.5);
}

TEST_CASE_METHOD(Web, "a liar's next key starts low, even under an inviter who does not") {
  for (const std::size_t guest : {2, 3, 4, 5}) colleagues[guest].inviter = 1;
  for (std::int64_t page = 0; page < 9; ++page) {
    mark(kMe, page);
    mark(3 + page % 3, page, -80);
  }
  CHECK(of(2).trust == 0.5);
  CHECK(of(6).trust < 0.3);
  CHECK(of(7).trust == 0.5);
}

TEST_CASE("a branch, or the crowd of a reusable invitation, has one allowance on a page") {
  Web pool(300);
  const bool crowd = GENERATE(false, true);
  std::vector<Claim> claims{{AuthorId{2}, 1}};
  for (std::size_t place = 3; place < 300; ++place) {
    (crowd ? pool.colleagues[place].crowd : pool.colleagues[place].inviter) = crowd ? 3 : place / 2 + 1;
    claims.push_back({pool.colleagues[place].author, 1});
  }
  pool.of(2);
  Allowance allowance;
  Voices(pool.colleagues, pool.weights).weigh(claims, allowance);
  double branch = 0;
  for (const Claim& claim : std::span(claims).subspan(1)) branch += claim.weight;
  CHECK(claims[0].weight == 0.5);
  CHECK(branch == Approx(pool.weights.allowance));
}

TEST_CASE("updating step by step gives exactly what starting afresh does") {
  std::mt19937 random(GENERATE(range(0, 15)));
  Web pool(12);
  for (std::size_t place = 2; place < 12; ++place) pool.colleagues[place].inviter = random() % place;
  std::vector<std::tuple<PageKey, AuthorId, std::uint32_t>> held;
  std::vector<PageKey> published;
  for (int step = 0; step < 60; ++step) {
    for (auto count = random() % 12; count > 0; --count) {
      const auto author = static_cast<std::uint32_t>(random() % 3 == 0 ? kMe : 2 + random() % 11);
      const auto page = static_cast<std::int64_t>(random() % 90);
      pool.mark(author, page, (page % 3 != 0) == (random() % 12 != 0) ? 70 : -40,
                static_cast<std::uint16_t>(random() % 4));
      held.emplace_back(PageKey{page}, AuthorId{author}, pool.rows);
    }
    if (!held.empty() && random() % 2 == 0) {
      std::swap(held[random() % held.size()], held.back());
      const auto [page, author, row] = held.back();
      held.pop_back();
      pool.web.release(pool.index, page);
      pool.index.remove(page, author, row);
      pool.web.publish(pool.index, published.emplace_back(page), moment(2, 0));
    }
    pool.of(2);
    TrustWeb afresh;
    for (const PageKey page : published) afresh.publish(pool.index, page, moment(2, 0));
    std::vector<Colleague> expected = pool.colleagues;
    afresh.update(pool.index, expected, pool.weights, Day());
    for (std::size_t place = 0; place < expected.size(); ++place)
      REQUIRE(pool.colleagues[place].standing.trust == expected[place].standing.trust);
  }
  CHECK(std::ranges::any_of(pool.colleagues, [](const Colleague& one) { return one.standing.hops != 0; }));
}
