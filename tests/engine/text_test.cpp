#include <catch2/catch.hpp>
#include <random>

#include "support/person.hpp"
#include "text/clean.hpp"
#include "text/dates.hpp"
#include "text/json.hpp"
#include "text/query.hpp"

using namespace waymark;
using namespace waymark::test;
using Catch::Matchers::Contains;

TEST_CASE("clean text is one line that cannot steer a terminal") {
  CHECK(clean_text("  a\tb\r\n\x1b[31mc\u009b\u202e d\u202c ") == "a b [31mc d");
  CHECK(clean_text("caf\xe9!") == "caf\uFFFD!");
  CHECK(clean_text("Docs\U000e0061\U000e0062\u200b\u200d\u200c!") == "Docs!");
  CHECK(clean_text("می\u200c\u200cخواهم") == "می\u200cخواهم");
  CHECK(clean_text("ab\u20ac", 4) == "ab");
}

TEST_CASE("cleaning any bytes twice changes nothing more") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random() % 40, ' ');
    for (char& byte : bytes) byte = static_cast<char>(random());
    const std::string once = clean_text(bytes, 24);
    REQUIRE(once.size() <= 24);
    REQUIRE(clean_text(once, 24) == once);
  }
}

TEST_CASE("queries match across case, accents, inflection, order and stop words") {
  CHECK(query_terms("How to LINK the Libraries") == query_terms("library linking"));
  CHECK(query_terms("Café Zürich") == query_terms("zurich cafe"));
  CHECK(query_terms("men’s shoes") == query_terms("men shoe"));
  CHECK(query_terms("\"rust traits\" site:docs.rs -video") == query_terms("intitle:rust traits"));
  CHECK(query_terms("c++ lambda") != query_terms("c# lambda"));
  CHECK(query_terms("c++ lambda") != query_terms("c lambda"));
  CHECK(query_terms("wifi not working") != query_terms("wifi working"));
  CHECK(query_terms("the who").size() == 2);
  CHECK(query_terms("東京の天気").size() > 1);
  CHECK(query_terms("?!").empty());
}

TEST_CASE("a query's style shows phrases and operators") {
  CHECK(query_style("\"link order\" cmake").phrase);
  CHECK(query_style("link order site:cmake.org").operators);
  CHECK(query_style("jaguar -car").operators);
  CHECK_FALSE(query_style("c++ or rust --help").operators);
}

TEST_CASE("a stored URL has no credential, tracker or scroll position") {
  const auto [given, stored] = GENERATE(table<std::string, std::string>({
      {"HTTPS://user:pw@Example.ORG:443/a/../b?utm_source=x&id=7#top", "https://example.org/b?id=7"},
      {"https://example.org/?access_token=s3cret", "https://example.org/"},
      {"https://example.org/?%74oken=s3cret&a=1", "https://example.org/?a=1"},
      {"https://example.org/?code=404&state=0123456789abcdef0", "https://example.org/?code=404"},
      {"https://example.org/?code=ERR_SSL_PROTOCOL_ERROR",
       "https://example.org/?code=ERR_SSL_PROTOCOL_ERROR"},
      {"https://example.org/?next=%2freset%3ftoken%3ds3cret&to=%2F%3Futm_id%3D1",
       "https://example.org/?to=%2F%3Futm_id%3D1"},
      {"https://example.org/a;jsessionid=ABC?b=1", "https://example.org/a?b=1"},
      {"https://example.org/#access_token=s3cret", "https://example.org/"},
      {"https://example.org/#/reset?token=s3cret&page=2", "https://example.org/#/reset?page=2"},
      {"https://bücher.example/é t%7e%2f", "https://xn--bcher-kva.example/%C3%A9%20t~%2F"},
      {"https://good.example\\@evil.example/", "https://good.example/@evil.example/"},
      {"http://[::1]:8080", "http://[::1]:8080/"},
  }));
  CHECK(url(given).text() == stored);
  CHECK(url(stored).text() == stored);
}

TEST_CASE("only web pages have URLs") {
  const std::string text =
      GENERATE(as<std::string>(), "javascript:alert(1)", "file:///etc/passwd", "ftp://a.example/",
               "example.org", "https://", "", "https://a.example/" + std::string(9000, 'a'));
  CHECK_FALSE(parse_url(text));
}

TEST_CASE("a page's key ignores only what does not change the page") {
  const auto key = [](const char* text) { return page_key(url(text)); };
  CHECK(key("http://www.example.org/a/?x=1&y=2") == key("https://example.org/a?y=2&x=1#z"));
  CHECK(key("https://example.org/Mater_(cars)") == key("https://example.org/Mater_%28cars%29"));
  CHECK(key("https://example.org/watch?v=1") != key("https://example.org/watch?v=2"));
  CHECK(key("https://example.org/#/a") != key("https://example.org/#/b"));
  CHECK(key("https://example.org/A") != key("https://example.org/a"));
}

TEST_CASE("an address is a host and a port, and nothing else that ZeroMQ understands") {
  CHECK(parse_address("pool.example:7470") == Address{"pool.example", 7470});
  CHECK(parse_address("[::1]:1") == Address{"[::1]", 1});
  CHECK(parse_address(":0") == Address{"*", 0});
  for (const char* text :
       {"host", "host:", "host:65536", "host:1x", "ipc://x:1", "eth0;host:1", "::1:80", "a b:1"}) {
    CHECK_FALSE(parse_address(text));
  }
}

TEST_CASE("times are read as people and programs write them") {
  const Instant nine = parse_time("2026-01-05T09:00:00Z");
  CHECK(format_time(nine) == "2026-01-05T09:00:00Z");
  CHECK(parse_time("2026-01-05 10:30:00+01:30") == nine);
  CHECK(parse_time("2026/1/5 4:00 -0500") == nine);
  CHECK(parse_time(" 2026-01-05T09:00:00.250999z ") == nine + 250ms);
  CHECK(parse_since("2 weeks ago", nine) == nine - std::chrono::weeks(2));
  CHECK(parse_since("90m", nine) == nine - 90min);
  CHECK(format_time(parse_since("1 month", nine)) == "2025-12-05T09:00:00Z");
  CHECK(nine - parse_since("today", nine) < 24h);
  for (const char* text : {"01/02/2026", "2026-02-30", "2026-01-05T25:00", "9999-01-01", "soon"}) {
    CHECK_THROWS_WITH(parse_time(text), Contains(text));
  }
}

TEST_CASE("a day, month or year means its start, and the latest so far") {
  const Instant friday = parse_time("2026-01-16 12:00");
  const auto [written, day] = GENERATE(table<std::string, std::string>({
      {"5 Jan 2025", "2025-01-05"},
      {"January 5th, 2025", "2025-01-05"},
      {"5.1.2025", "2025-01-05"},
      {"20250105", "2025-01-05"},
      {"13/1/2025", "2025-01-13"},
      {"1/13/2025", "2025-01-13"},
      {"2025-03", "2025-03-01"},
      {"sept 2025", "2025-09-01"},
      {"2025", "2025-01-01"},
      {"Jan 16", "2026-01-16"},
      {"Jan 17", "2025-01-17"},
      {"march", "2025-03-01"},
      {"Yesterday", "2026-01-15"},
      {"friday", "2026-01-16"},
      {"last fri", "2026-01-09"},
      {"this week", "2026-01-12"},
      {"this year", "2026-01-01"},
  }));
  CAPTURE(written);
  CHECK(parse_since(written, friday) == parse_time(day));
}

TEST_CASE("a date that is impossible or could be two is refused") {
  for (const char* text :
       {"1/5/2026", "30 Feb 2026", "2026-13", "5", "1969", "jan feb", "500ms", "last", ""}) {
    CAPTURE(text);
    CHECK_FALSE(read_since(text, kStart));
  }
}

TEST_CASE("a JSON error names the value at fault") {
  const JsonDocument document(R"({"results": [{"url": "a"}, {"url": 5}], "limit": 1.5})");
  CHECK_THROWS_WITH(document.root()["results"].items()[1]["url"].text(), "results[1].url must be a string");
  CHECK_THROWS_WITH(document.root()["query"], "query is missing");
  CHECK_THROWS_WITH(document.root()["limit"].integer(), "limit must be a whole number");
  CHECK_THROWS_WITH(JsonDocument(std::string(5000, '[') + std::string(5000, ']')), Contains("nested"));
}
