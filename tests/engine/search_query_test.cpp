#include <catch2/catch.hpp>
#include <numeric>
#include <random>

#include "search/snippet.hpp"
#include "search/spelling.hpp"
#include "support/shelf.hpp"
#include "text/clean.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

namespace {

using Words = std::vector<std::string>;

Instant days_ago(int count) { return kNow - std::chrono::days(count); }

struct Zoo : Shelf {
  Zoo() {
    add({"Zebra facts",
         "The zebra gallops over the plain",
         "https://www.zoo.example/animals/horses/1",
         {days_ago(3)}});
    add({"Quagga",
         "A quagga gallops like a zebra",
         "https://old.zoo.example/gone",
         {days_ago(400), days_ago(10)}});
    add({"The Who",
         "An okapi hides. Build with -Wall --force",
         "https://notzoo.example/tapir",
         {days_ago(100)}});
    add({"Day trips", "March of the okapi", "https://trips.example/", {}});
    follow();
  }

  // The pages' numbers, in ascending order.
  std::string found(std::string_view query, bool prefix = false) {
    std::string numbers;
    for (const PageId id : ids({.query = query, .prefix = prefix}))
      numbers += std::to_string(static_cast<int>(id));
    std::ranges::sort(numbers);
    return numbers;
  }

  std::string notes(std::string_view query) {
    std::string all;
    for (const std::string& note : find({query}).query().notes) all += note;
    return all;
  }
};

// With its matches in brackets.
std::string marked(const Highlighted& line) {
  std::vector<std::string> points;
  for (const char byte : line.text) {
    if ((byte & 0xc0) != 0x80) points.emplace_back();
    points.back() += byte;
  }
  for (const auto& [start, end] : line.matches) {
    points.at(start).insert(0, "[");
    points.at(end - 1) += ']';
  }
  return std::accumulate(points.begin(), points.end(), std::string());
}

struct Shown {
  std::string title;
  std::string snippet;
};

Shown show(const ShelfPage& page, const SearchRequest& request) {
  Shelf shelf;
  shelf.add(page);
  shelf.follow();
  Finder& finder = shelf.find(request);
  const Hit hit = finder.hits().at(0);
  const std::vector<Occurrence> occurrences = finder.occurrences(hit);
  return {marked(highlight_title(page.title, occurrences)),
          marked(make_snippet(page.text, text_start(*hit.facts), occurrences))};
}

std::string snippet(const std::string& text, const char* query) {
  return show({"A title", text}, {query}).snippet;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE_METHOD(Zoo, "plain words find pages with any of them, in title, text or address", "[search]") {
  CHECK(found("quagga okapi unicorn") == "234");
  CHECK(found("facts") == "1");
  CHECK(found("tapir") == "3");
  CHECK(found("unicorn").empty());
}

TEST_CASE_METHOD(Zoo, "stop words count only where there is nothing else", "[search]") {
  CHECK(found("the quagga") == "2");
  CHECK(found("the who") == "134");
  CHECK(found("\"the who\"") == "3");
  CHECK(found("\"like the zebra\"").empty());
}

TEST_CASE_METHOD(Zoo, "a phrase needs its words in order, within one field", "[search]") {
  for (const char* query :
       {"\"zebra gallops\"", "“Zebras gallop”", "„zebra gallops“", "«zebra gallops» okapi"})
    CHECK(found(query) == "1");
  CHECK(found("\"gallops zebra\"").empty());
  CHECK(found("\"facts the zebra\"").empty());
  CHECK(found("\"facts zebra\"").empty());
  CHECK(found("\"zebra gallops") == "12");
}

TEST_CASE_METHOD(Zoo, "signs require and exclude", "[search]") {
  CHECK(found("+quagga zebra") == "2");
  CHECK(found("+zebra +okapi").empty());
  CHECK(found("+unicorn zebra").empty());
  CHECK(found("zebra -quagga") == "1");
  CHECK(found("-quagga zebra") == "1");
  CHECK(found("zebra -\"zebra gallops\"") == "2");
  CHECK(found("zebra -unicorn") == "12");
}

TEST_CASE_METHOD(Zoo, "a dash that excludes nothing is part of the text", "[search]") {
  CHECK(found("-Wall") == "3");
  CHECK(found("$ -Wall") == "3");
  CHECK(found("quagga --force") == "23");
  CHECK(found("zebra - quagga") == "12");
  CHECK(found("zebra-quagga") == "12");
}

TEST_CASE_METHOD(Zoo, "OR and AND join their neighbours", "[search]") {
  CHECK(found("quagga OR okapi") == "234");
  CHECK(found("+gallops +plain OR okapi") == "1");
  CHECK(found("\"zebra gallops\" OR \"okapi hides\"") == "13");
  CHECK(found("okapi site:trips.example OR site:zoo.example") == "4");
  CHECK(found("okapi site:trips.example site:zoo.example") == "4");
  CHECK(found("zebra AND quagga") == "2");
  CHECK(found("zebra and quagga") == "12");
  CHECK(found("OR quagga OR") == "2");
}

TEST_CASE_METHOD(Zoo, "site: takes a host with its subdomains, or a folder", "[search]") {
  for (const char* query :
       {"site:zoo.example", "SITE:Zoo.Example", "site:https://www.zoo.example/", "site:*.zoo.example"})
    CHECK(found(query) == "12");
  CHECK(found("site:old.zoo.example zebra") == "2");
  CHECK(found("site:zoo.example okapi").empty());
  CHECK(found("site:zoo.example/animals") == "1");
  CHECK(found("site:zoo.example/anim").empty());
  CHECK(found("-site:zoo.example") == "34");
  CHECK_THAT(notes("site:zoo.example/a/b/c/d"), Contains("three folders"));
  CHECK_THAT(notes("site:[ zebra"), Contains("is not a site"));
}

TEST_CASE_METHOD(Zoo, "title: looks in titles alone", "[search]") {
  CHECK(found("title:zebra") == "1");
  CHECK(found("intitle:\"zebra facts\"") == "1");
  CHECK(found("title:gallops").empty());
  CHECK(found("zebra -title:zebra") == "2");
  CHECK(found("title: zebra") == "12");
}

TEST_CASE_METHOD(Zoo, "before: and after: ask for a visit in that time", "[search]") {
  for (const char* date : {"2026-01-10", "10 Jan 2026", "January 10th, 2026", "\"Jan 10\"", "10.1.2026", "7d",
                           "last week", "5 days ago", "last 7 days", "2026-01-10 09:00"}) {
    CAPTURE(date);
    CHECK(found("after:" + std::string(date) + " zebra") == "1");
    CHECK(found("zebra okapi before:" + std::string(date)) == "23");
  }
  CHECK(found("after:2025 before:2026") == "3");
  CHECK(found("before:1970-01-01").empty());
  CHECK(found("after:2026 before:2025").empty());
  CHECK(found("after:whenever quagga") == "2");
  CHECK_THAT(notes("after:whenever quagga"), Contains("\"whenever\" was searched for as words"));
}

TEST_CASE("a year does not swallow the word after it", "[search]") {
  for (const std::string words : {"day trips", "march madness", "10 tips", "-may flowers"}) {
    const ParsedQuery query("after:2025 " + words, kNow);
    CAPTURE(words);
    CHECK(query.after == ParsedQuery("after:2025", kNow).after);
    CHECK(query.conditions.size() == 2);
  }
  CHECK(ParsedQuery("after:2025 Mar 5", kNow).after == ParsedQuery("after:2025-03-05", kNow).after);
}

TEST_CASE_METHOD(Zoo, "only the word being typed is completed", "[search]") {
  CHECK(found("qua", true) == "2");
  CHECK(found("qua").empty());
  CHECK(found("qua ", true).empty());
  CHECK(found("qua oka", true) == "34");
  CHECK(found("title:zeb", true) == "1");
  add({.text = "Running std::vector and getElementById in Zürich"});
  follow();
  for (const char* start : {"runni", "std::vec", "getElementB", "zür", "zuri"})
    CHECK(found(start, true) == "5");
}

TEST_CASE_METHOD(Zoo, "a word being excluded is not completed", "[search]") {
  CHECK(found("zebra -g", true) == "12");
  CHECK(found("zebra -quagga", true) == "1");
}

TEST_CASE_METHOD(Zoo, "corrections are the nearest words, then the commonest", "[search]") {
  add({.text = "zebus zebus gallons библиотека"});
  follow();
  const auto near = [&](const char* word) { return corrections(*index->snapshot(day_of(kNow)), word); };
  for (const char* slip : {"qagga", "quaggga", "qaugga", "kuagga", "qagaga"})
    CHECK(near(slip) == Words{"quagga"});
  CHECK(near("gallors") == Words{"gallops", "gallons"});
  CHECK(near("gallonz") == Words{"gallons", "gallops"});
  CHECK(near("библеотека") == Words{"библиотека"});
  for (const char* word : {"", "zo", "zxbrx", "unicorn"}) CHECK(near(word).empty());
  CHECK(find({"qagga zebra -okapy \"zebar\""}).unknown_words() == std::vector<std::string_view>{"qagga"});
}

TEST_CASE("matches are highlighted as written, counted in code points", "[search]") {
  CHECK(snippet("Ein 😀 Café, two cafés.", "cafe") == "Ein 😀 [Café], two [cafés].");
  CHECK(snippet("order the link order", "\"link order\"") == "order the [link order]");
  CHECK(snippet("我在北京大学学习。", "北京") == "我在[北京]大学学习。");
  CHECK(snippet("call getElementById(x)", "element") == "call [getElementById](x)");
  CHECK(snippet("the zebra", "the zebra -okapi site:a.example") == "the [zebra]");
  CHECK(show({"¿Qué zebras?", "zebra"}, {"title:zebra"}).title == "¿Qué [zebras]?");
  CHECK(show({"", "a quagga"}, {.query = "qua", .prefix = true}).snippet == "a [quagga]");
}

TEST_CASE("a snippet is the passage with the most of the query", "[search]") {
  const std::string filler = repeated("lorem ipsum ", 100);
  const std::string best =
      snippet("zebra " + filler + "end. A zebra met a quagga " + filler + "quagga", "zebra quagga");
  CHECK_THAT(best, StartsWith("A [zebra] met a [quagga] lorem") && EndsWith("…"));
  CHECK(best.size() < 300);
  CHECK_THAT(snippet(filler + "zebra", "zebra"), StartsWith("…lorem") && EndsWith("[zebra]"));
  CHECK_THAT(snippet("First " + filler, "title"), StartsWith("First lorem"));
  CHECK_THAT(snippet("First " + filler, "example"), StartsWith("First lorem"));
  CHECK(snippet("", "title").empty());
}

TEST_CASE("a snippet is one line that cannot steer a terminal", "[search]") {
  CHECK(snippet("a\x1b[2J\u202e\u009b zebra\r\n\a\xff b", "zebra") == "a [2J [zebra] \ufffd b");
  CHECK(snippet("zebra" + repeated("=", 5000) + "b" + repeated("\u0301", 5000), "zebra").size() < 600);
}

TEST_CASE_METHOD(Zoo, "pasted text is a query", "[search]") {
  CHECK(
      found(
          "Traceback (most recent call last):\n  File <stdin>, line 7\n\tat a.quagga(B.java:12) -> [x]*?") ==
      "2");
  CHECK(found("https://elsewhere.test/tapir?a=-7&b=%22#c") == "3");
  for (const char* text : {"", " ", "+", "-", "\"", "\"\"", "+\"\"", "OR", "OR OR OR",
                           "site:", "title:", "title:\"", "before:", "\xff\xfe", "*"})
    CHECK(found(text).empty());
  CHECK(found("quagga " + repeated("lorem ", 200'000)) == "2");
  CHECK_THAT(notes(repeated("lorem ", 200'000)), Contains("4,096 bytes") && Contains("128 words"));
  for (const char* piece : {"\"", "a_", "東", "+zebra OR ", "site:a ", "after:1 ", "-the ", "\u0301"})
    CHECK_NOTHROW(found(repeated(piece, 100'000), true));
}

TEST_CASE_METHOD(Zoo, "any mix of operators and bytes is a query, and a page", "[search]") {
  const Words pieces{" ",           " ",      " ",      " ",      "\"",      "“",      "+",     "-",
                     " OR ",        " AND ",  "site:",  "title:", "before:", "after:", "zebra", "the",
                     "zoo.example", "/",      "::",     "_",      ".",       "'",      "#",     "2026",
                     "jan",         "5",      "9999y",  "last",   "東",      "京",     "กิ",     "한",
                     "é",           "\u0301", "\u200d", "\u3164", "\ufdfa",  "aB",     "\n"};
  std::mt19937 random(Catch::rngSeed());
  const auto any_text = [&](std::size_t size) {
    std::string text;
    while (size-- > 0)
      text +=
          random() % 12 == 0 ? std::string(1, static_cast<char>(random())) : pieces[random() % pieces.size()];
    return text;
  };
  for (int page = 0; page < 50; ++page) add({clean_text(any_text(8)), any_text(random() % 400)});
  follow();
  for (int round = 0; round < 1500; ++round) {
    const std::string query = any_text(random() % (round % 50 == 0 ? 2000 : 10));
    CAPTURE(query);
    Finder& finder = find({query, 2, round % 2 == 0});
    for (const std::string_view word : finder.unknown_words())
      corrections(*index->snapshot(day_of(kNow)), word);
    for (const Hit& hit : finder.hits()) {
      const ShelfPage& page = pages.at(hit.facts->id);
      const Highlighted line = make_snippet(page.text, text_start(*hit.facts), finder.occurrences(hit));
      REQUIRE(std::isfinite(hit.score));
      REQUIRE_NOTHROW(marked(line));
      REQUIRE(std::ranges::none_of(line.text, [](unsigned char byte) { return byte < ' '; }));
      REQUIRE(highlight_title(page.title, finder.occurrences(hit)).text == page.title);
    }
  }
}
