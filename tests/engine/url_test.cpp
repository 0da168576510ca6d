#include <catch2/catch.hpp>

#include "support/person.hpp"

using namespace waymark;
using namespace waymark::test;

TEST_CASE("a URL is read as browsers read it") {
  const auto [given, stored] = GENERATE(table<std::string, std::string>({
      {" \x01ht\ttps://exam\nple.org/a\x7f\r\n", "https://example.org/a%7F"},
      {"https://me@work:pw@example.org./", "https://example.org/"},
      {"https://example.org/a/b/%2e%2E/./c/.", "https://example.org/a/c/"},
      {"https://example.org/a;jsessionid=1/b;v=2", "https://example.org/a/b;v=2"},
      {"https://example.org/100%%34%31?q=it's", "https://example.org/100%%341?q=it%27s"},
      {"http://0xC0.0250.1./", "http://192.168.0.1/"},
      {"http://ab--c.straße.example/", "http://ab--c.xn--strae-oqa.example/"},
  }));
  CHECK(url(given).text() == stored);
}

TEST_CASE("a host that browsers refuse is refused") {
  CHECK_FALSE(parse_url(GENERATE("http://1.2.3.256/", "http://example.09/", "http://1.2.3.4.5/",
                                 "http://[fe80::1%25lo]/", "http://../", "http://@/", "http://a b/")));
}

TEST_CASE("share and playlist parameters go on their own sites only") {
  const auto [given, stored] = GENERATE(table<std::string, std::string>({
      {"www.youtube.com/watch?v=abc&list=PL1&index=4&t=90s&si=x", "www.youtube.com/watch?v=abc"},
      {"www.youtube.com/playlist?list=PL1&si=x", "www.youtube.com/playlist?list=PL1"},
      {"www.amazon.co.uk/Kettle/dp/B01/ref=sr_1_3?crid=2&keywords=kettle&qid=1",
       "www.amazon.co.uk/Kettle/dp/B01"},
      {"www.amazon.de/s?k=kettle&ref=nb", "www.amazon.de/s?k=kettle"},
      {"x.com/a/status/1?s=20&t=abc", "x.com/a/status/1"},
      {"old.reddit.com/r/cpp/top/?t=year&share_id=a", "old.reddit.com/r/cpp/top/?t=year"},
      {"me.medium.com/post-1?source=rss", "me.medium.com/post-1"},
      {"stackoverflow.com/questions/1/a?noredirect=1&lq=1&page=2", "stackoverflow.com/questions/1/a?page=2"},
      {"www.google.de/search?q=new&oq=earlier&gs_lp=x", "www.google.de/search?q=new"},
      {"amazon.example.org/ref=1?tag=a", "amazon.example.org/ref=1?tag=a"},
      {"notyoutube.com/watch?list=1&t=2&si=3&source=4#/route",
       "notyoutube.com/watch?list=1&t=2&si=3&source=4#/route"},
  }));
  CHECK(url("https://" + given).text() == "https://" + stored);
}

TEST_CASE("a query's escapes do not tell pages apart, unless they change its meaning") {
  const auto key = [](const std::string& query) { return page_key(url("https://example.org/?" + query)); };
  CHECK(key("q=a+b&to=/x:y") == key("q=a%20b&to=%2Fx%3Ay"));
  CHECK(key("q=a+b") != key("q=a%2Bb"));
  CHECK(key("q=a&b") != key("q=a%26b"));
}

TEST_CASE("the stored form of a URL is its own stored form") {
  const Strings starts{"https://example.org", "HTTP://www.amazon.de", "https://youtube.com/watch", "http://",
                       "http://0x7f."};
  const Strings pieces{"/",   "/",      "?",      "&",    ";",     "#",     "#/",        "#!",  "=", ".",
                       "..",  "%",      "%2e",    "%2F",  "%25",   "%34",   "%3f",       "%3D", "4", "a",
                       "1",   "é",      " ",      "\t",   "\\",    "@",     ":",         "'",   "+", "[::1]",
                       ":80", "token=", "utm_x=", "ref=", "list=", "code=", "0123456789"};
  const Random random = seeded_random(3);
  int parsed = 0;
  for (int round = 0; round < 50'000; ++round) {
    std::string given = starts[draw_below(random, starts.size())];
    for (auto count = draw_below(random, 12); count > 0; --count)
      given += pieces[draw_below(random, pieces.size())];
    const std::optional<Url> once = parse_url(given);
    if (!once) continue;
    ++parsed;
    const Url twice = parse_url(once->text()).value_or(Url());
    if (twice.text() != once->text() || page_key(twice) != page_key(*once))
      FAIL(given << " gives " << once->text() << ", then " << twice.text());
  }
  CHECK(parsed > 10'000);
}
