#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "index/lexicon.hpp"
#include "index/postings_writer.hpp"

using namespace waymark;

namespace {

using Numbers = std::vector<std::uint32_t>;

constexpr std::size_t kSlackBytes = 8;  // That a reader may touch.

// As likely small as large, below 2^bits.
std::uint32_t any_size(std::mt19937& random, std::uint32_t bits) {
  const std::uint32_t width = random() % (bits + 1);
  return static_cast<std::uint32_t>(random() % (std::uint64_t{1} << width));
}

// Of exactly this size, so that a sanitizer sees a read beyond it.
std::vector<std::uint8_t> with_slack(const std::string& bytes, std::uint8_t filler) {
  std::vector<std::uint8_t> copy(bytes.size() + kSlackBytes, filler);
  std::ranges::copy(bytes, copy.begin());
  return copy;
}

struct Term {
  Term(std::mt19937& random, std::uint32_t size) {
    const std::uint32_t gap_bits = random() % 8;
    const std::uint32_t count_bits = random() % 6;
    for (std::uint32_t page = 0; plain.pages.size() < size; ++page) {
      page += any_size(random, random() % 300 == 0 ? 17 : gap_bits);
      plain.pages.push_back(page);
      plain.counts.push_back(1 + any_size(random, random() % 300 == 0 ? 14 : count_bits));
      Numbers& own = positions.emplace_back();
      for (std::uint32_t position = 0; own.size() < plain.counts.back(); ++position)
        own.push_back(position += any_size(random, own.empty() && random() % 50 == 0 ? 30 : 2 * gap_bits));
      plain.positions.insert(plain.positions.end(), own.begin(), own.end());
    }
    weights.assign(plain.pages.back() + 1 + any_size(random, 7), {0.5F, 1});
    std::string out;
    PlainPostings used = plain;
    head = {size, static_cast<std::uint32_t>(plain.positions.size()), write_postings(used, weights, out)};
    bytes = with_slack(out, static_cast<std::uint8_t>(random()));
    head.data = bytes.data();
  }

  Postings open() const { return {head, static_cast<std::uint32_t>(weights.size())}; }

  PlainPostings plain;
  std::vector<Numbers> positions;
  std::vector<PeakWeights> weights;
  std::vector<std::uint8_t> bytes;
  PostingsHead head;
};

void check_range(const Term& term, Postings& postings, std::uint32_t range) {
  const Numbers& pages = term.plain.pages;
  const Postings::InRange found = postings.find(range);
  PageMask wanted = 0;
  for (auto page = std::ranges::lower_bound(pages, range * kRangePages);
       page != pages.end() && *page / kRangePages == range; ++page) {
    wanted |= PageMask{1} << (*page % kRangePages);
    if (found.posting(*page % kRangePages) != page - pages.begin()) FAIL("wrong posting of page " << *page);
  }
  REQUIRE(found.pages == wanted);
}

std::string any_key(std::mt19937& random) {
  constexpr std::string_view kBytes("\0\1ab\x80\xf4", 6);
  std::string key(random() % 3 == 0 ? "a long start" : "");
  for (std::size_t left = random() % 60 == 0 ? kMaxKeyBytes - key.size() : random() % 6; left > 0; --left)
    key += kBytes[random() % kBytes.size()];
  return key;
}

}  // namespace

TEST_CASE("an ascending sequence is read back from any index or value", "[search][codec]") {
  std::mt19937 random(Catch::rngSeed());
  for (int round = 0; round < 500; ++round) {
    Numbers values(1 + any_size(random, 8));
    const std::uint32_t bits = random() % 33;
    for (std::uint32_t& value : values) value = any_size(random, bits);
    std::ranges::sort(values);
    CAPTURE(values);
    std::string out;
    Ascending::write(out, values);
    const std::vector<std::uint8_t> bytes = with_slack(out, static_cast<std::uint8_t>(random()));
    const Ascending sequence(bytes.data(), static_cast<std::uint32_t>(values.size()), values.back());
    REQUIRE(sequence.end() == bytes.data() + out.size());

    const auto check_rest = [&](Ascending::Cursor cursor) {
      const Numbers wanted(values.begin() + cursor.index(), values.end());
      Numbers read(wanted.size());
      for (std::uint32_t& value : read) value = cursor.next();
      REQUIRE(read == wanted);
    };
    const auto index = static_cast<std::uint32_t>(random() % values.size());
    check_rest(sequence.at(0));
    check_rest(sequence.at(index));
    for (const std::uint32_t target : {values[index], values[index] / 2, values.back()}) {
      REQUIRE(sequence.near(target).index() <= std::ranges::lower_bound(values, target) - values.begin());
      check_rest(sequence.near(target));
    }
  }
}

TEST_CASE("postings are read back whole and in any order", "[search][codec]") {
  const std::uint32_t size = GENERATE(1, 2, 33, 127, 128, 129, 255, 256, 257, 1000);
  std::mt19937 random(Catch::rngSeed() + size);
  for (int round = 0; round < 12; ++round) {
    CAPTURE(size, round);
    const Term term(random, size);
    Postings postings = term.open();
    const auto ranges = ranges_for(static_cast<std::uint32_t>(term.weights.size()));
    for (std::uint32_t step = 0, posting = 0; step < 100; ++step) {
      posting = (random() % 2 == 0 ? posting + random() % 3 : random()) % size;
      if (random() % 2 == 0) check_range(term, postings, term.plain.pages[posting] / kRangePages);
      if (random() % 4 == 0) check_range(term, postings, random() % ranges);
      REQUIRE(postings.count(posting) == term.plain.counts[posting]);
      Numbers positions;
      postings.positions(posting, positions);
      REQUIRE(positions == term.positions[posting]);
    }
    for (std::uint32_t edge = kBlockPostings - 1; edge < size; edge += kBlockPostings)
      check_range(term, postings, term.plain.pages[edge] / kRangePages);
    check_range(term, postings, ranges - 1);

    PlainPostings read;
    postings.each([&](std::uint32_t page, std::uint32_t count) {
      read.pages.push_back(page);
      read.counts.push_back(count);
    });
    REQUIRE(read.pages == term.plain.pages);
    REQUIRE(read.counts == term.plain.counts);
    postings.all_positions(read.counts, read.positions);
    REQUIRE(read.positions == term.plain.positions);
    read.clear();
    postings.each_page([&](std::uint32_t page) { read.pages.push_back(page); });
    REQUIRE(read.pages == term.plain.pages);
  }
}

TEST_CASE("a lexicon finds, enters and skips keys as a sorted map does", "[search][codec]") {
  const std::size_t size = GENERATE(0, 1, 15, 16, 17, 32, 33, 1000);
  std::mt19937 random(Catch::rngSeed() + size);
  std::map<std::string, std::string> model;
  while (model.size() < size) model[any_key(random)] = any_key(random);
  LexiconWriter writer;
  for (const auto& [key, value] : model) writer.add(key, value);
  const std::string bytes = std::move(writer).finish();
  const Lexicon lexicon(bytes);

  const auto check_at = [&](const Lexicon::Cursor& cursor, auto entry) {
    REQUIRE(static_cast<bool>(cursor) == (entry != model.end()));
    if (cursor) REQUIRE((cursor.key() == entry->first && cursor.value() == entry->second));
  };
  Lexicon::Cursor all = lexicon.from("");
  for (auto entry = model.begin(); entry != model.end(); ++entry, all.next()) {
    check_at(all, entry);
    REQUIRE((lexicon.find(entry->first) == entry->second));
  }
  REQUIRE_FALSE(all);

  for (int round = 0; round < 1000; ++round) {
    const std::string key = any_key(random);
    CAPTURE(size, round);
    REQUIRE(lexicon.find(key).has_value() == model.contains(key));
    auto entry = model.lower_bound(key);
    Lexicon::Cursor cursor = lexicon.from(key);
    check_at(cursor, entry);
    if (!cursor) continue;
    const std::string start = entry->first.substr(0, random() % 14);
    lexicon.skip(cursor, start.size());
    while (entry != model.end() && entry->first.starts_with(start)) ++entry;
    check_at(cursor, entry);
  }
}
