#include "sharing/public_form.hpp"

#include <catch2/catch.hpp>

#include "sharing/cut_query.hpp"
#include "support/person.hpp"
#include "text/words.hpp"

namespace waymark::test {
namespace {

using Catch::Contains;

constexpr const char* kText =
    "The linker reads static libraries from left to right. It does not go back, so std::vector in a café's "
    "node.js program links only in one order. 数据库的索引在小王看来是明白的。";

// A public page that the engine listed, and that the member saw as it is.
struct Case {
  std::string outcome() const {
    const auto result = public_form(mark, seen, copy);
    const auto* form = std::get_if<PublicForm>(&result);
    return form == nullptr ? std::get<Objection>(result).reason : form->query + " | " + form->title;
  }

  void reach_by_link(const std::string& address) { copy.url = mark.url = url(address); }

  Mark mark{"link order", url("https://a.example/cpp/start"), "Link order", 80};
  Seen seen{kText, {mark.url}};
  PublicCopy copy{mark.url, "Link order", kText};
};

}  // namespace

TEST_CASE("a query is cut to the page's words") {
  const auto [query, cut] = GENERATE(table<std::string, std::string>({
      {"static zebra libraries", "static libraries"},
      {"\"static libraries\" site:acme.example -left OR order", "static libraries order"},
      {"linker -\"left to right\" intitle:order", "linker order"},
      {"std::vector, Node.js?", "std::vector Node.js"},
      {"left.static/linker", "left static linker"},
      {"CAFE'S programs link", "café's program links"},
      {"reading library", "reads libraries"},
      {"linker doesn't go", "linker does not go"},
      {"linker doesnt go", "linker does not go"},
      {"linker 🤰 <order>", "linker order"},
      {"数据库索引怀孕", "数据 索引"},
      {"王明 索引", "索引"},
  }));
  CHECK(cut_query(query, Vocabulary(kText)).text == cut);
}

TEST_CASE("a cut query takes the page's inflections and contractions") {
  const auto [query, page, cut] = GENERATE(table<std::string, std::string, std::string>({
      {"parsing json", "Parse JSON", "parse json"},
      {"cmake dependencies", "A dependency in CMake", "cmake dependency"},
      {"cant find module", "Can’t find module", "can't find module"},
      {"can't find module", "Cannot find module", "cannot find module"},
      {"build does not cache", "The build doesn't cache", "build doesn't cache"},
      {"catch python exception", "Python: catch with except", "catch python"},
  }));
  const CutQuery result = cut_query(query, Vocabulary(page));
  CHECK(result.text == cut);
  CHECK_FALSE(result.breaks_negation);
}

TEST_CASE("whatever is typed, a cut query has no word that the page lacks") {
  const Random random = seeded_random(GENERATE(range(0, 4)));
  const Strings pieces{"linker", "static", "zebra", "怀孕", "索引", " ",     " ",    " ", "\"", "-",
                       "::",     "_",      ".",     "'",    "l'",   "site:", "\xff", "é", "7"};
  const Vocabulary page(kText);
  for (int round = 0; round < 500; ++round) {
    std::string query;
    for (auto count = draw_below(random, 12); count > 0; --count)
      query += pieces[draw_below(random, pieces.size())];
    const std::string cut = cut_query(query, page).text;
    INFO(query << " became " << cut);
    REQUIRE_THAT(cut, !Contains("zebra") && !Contains("怀") && !Contains("7"));
    for (const std::string& word : split_words(cut)) REQUIRE(page.has(word));
  }
}

TEST_CASE_METHOD(Case, "a cut that changes the meaning needs approval") {
  const auto [query, weight, expected] = GENERATE(table<std::string, int, std::string>({
      {"link order zebra", 80, "link order |"},
      {"link zebra", 80, "too little"},
      {"how to in the", 80, "too little"},
      {"link order zebra quagga okapi", 80, "too little"},
      {"link order without libraries", 80, "negates"},
      {"static link order not zebra", 80, "negates"},
      {"linker does not go back", 80, "linker does not go back |"},
      {"link order", -40, "link order |"},
      {"static link order zebra", -40, "failed your query"},
      {"link order -static", -40, "failed your query"},
  }));
  mark.query = query;
  mark.weight = weight;
  CHECK_THAT(outcome(), Contains(expected));
}

TEST_CASE_METHOD(Case, "the public copy has to be the page that the member saw") {
  SECTION("its title is the copy's") {
    mark.title = "(3) Link order";
    copy.title = "Link order - Docs";
    seen.text += " Signed in as me";
    CHECK(outcome() == "link order | Link order - Docs");
  }
  SECTION("one private word in the title") {
    mark.title = "Layoffs - Link order";
    CHECK_THAT(outcome(), Contains("another title"));
  }
  SECTION("a public teaser") {
    seen.text =
        seen.text +
        " For staff only: the plan for next year, which has many more words than the public "
        "part, with names, sums, dates and all else that nobody outside should know of, at great length.";
    CHECK_THAT(outcome(), Contains("another text"));
  }
  SECTION("without a text") {
    seen.text.clear();
    CHECK(outcome() == "link order | Link order");
    SECTION("a redirect") { copy.url = url("https://a.example/welcome"); }
    SECTION("a password field") { copy.asks_for_password = true; }
    SECTION("or a title") { mark.title.clear(); }
    CHECK_THAT(outcome(), !Contains("|"));
  }
}

TEST_CASE_METHOD(Case, "a URL that no engine listed has to be accounted for") {
  const auto [address, expected] = GENERATE(table<std::string, std::string>({
      {"https://a.example/cpp/2026/static-libraries.html?page=2", "link order |"},
      {"https://a.example/cpp/blue-tiger", "secret link"},
      {"https://a.example/aB3xK9qZ", "secret link"},
      {"https://a.example/cpp/Xk3vQ9zLm2", "secret link"},
      {"https://a.example/cpp/Xk3v-Q9zL", "secret link"},
      {"https://a.example/doc/48291736/7301942?u=5512345&k=839201", "secret link"},
      {"https://a.example/2026/01/05/48291736", "link order |"},
      {"https://a.example/search/static", "repeat"},
      {"https://a.example/cpp/?for=libraries", "parameters"},
  }));
  copy.text += " Anyone with Xk3vQ9zLm2 or Xk3v-Q9zL can read this.";
  reach_by_link(address);
  CHECK_THAT(outcome(), Contains(expected));
}

TEST_CASE_METHOD(Case, "a listed URL may name its subject, but not carry the search") {
  const auto [address, expected] = GENERATE(table<std::string, std::string>({
      {"https://a.example/?view=linker-7.4", "static linker order |"},
      {"https://a.example/ref/contrib/admin/", "static linker order |"},
      {"https://a.example/?search_for=linker", "repeat"},
      {"https://a.example/?view=static+linker", "repeat"},
      {"https://a.example/admin/?user=7", "admin"},
      {"https://a.example/unsubscribe/", "unsubscribe"},
  }));
  mark.query = "static linker order";
  reach_by_link(address);
  seen.results = {mark.url};
  CHECK_THAT(outcome(), Contains(expected));
}

TEST_CASE_METHOD(Case, "a page that repeats its URL does not make a word public") {
  mark.query = "link order zebra";
  copy.text += " Nothing about zebra.";
  SECTION("in the path") {
    reach_by_link("https://a.example/cpp/zebra");
    SECTION("of a short page") { seen.listing = "Zebra"; }
    SECTION("of a long page, unless the engine's results have the word too") {
      copy.text += std::string(1000, '.');
      seen.listing = "Zebra";
      CHECK(outcome() == "link order zebra | Link order");
      seen.listing = "Link order";
    }
  }
  SECTION("however often") {
    reach_by_link("https://a.example/cpp/zebra");
    copy.text += " Try zebra in News, zebra in Maps, zebra in Books or zebra in Images.";
    copy.text += std::string(GENERATE(0U, 1000U), '.');
  }
  SECTION("a number") {
    mark.query = "link order 4711";
    copy.text += " Nothing about 4711.";
    reach_by_link(GENERATE("https://a.example/cpp/4711", "https://a.example/cpp/?id=4711"));
  }
  SECTION("in a parameter, even if listed") {
    reach_by_link("https://a.example/?q=zebra");
    seen.results = {mark.url};
  }
  CHECK_THAT(outcome(), Contains("repeat"));
}

}  // namespace waymark::test
