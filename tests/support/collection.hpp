// Random pages and queries, and what a query means, worked out from lists of words without the index.
#pragma once

#include <random>

#include "support/shelf.hpp"

namespace waymark::test {

// Words are numbers, the commonest first.
struct Sought {
  enum class Kind : std::uint8_t { word, identifier, prefix, phrase, site };
  Kind kind = Kind::word;
  std::vector<int> words;  // For a site, its number.
  bool in_title = false;
};

struct Demand {
  Need need = Need::optional;
  std::vector<Sought> any;
};

struct RandomQuery {
  std::vector<Demand> demands;
  std::optional<Instant> after;
  std::optional<Instant> before;

  std::string text() const;
  bool prefix() const;
};

class Collection {
 public:
  // In five segments of very different sizes and page lengths, with some pages retired.
  explicit Collection(std::uint32_t seed);

  RandomQuery query();
  // Of different words, none of them excluded.
  RandomQuery plain_query();

  // In order of id.
  std::vector<PageId> matches(const RandomQuery& query) const;
  // By id, for a plain query, before boosts and proximity. Right until retired pages are dropped.
  std::vector<double> scores(const RandomQuery& query, Model model) const;

  Shelf shelf;

 private:
  // One position. An identifier has two parts.
  struct Token {
    int word = 0;
    int second = -1;

    bool has(int sought) const { return word == sought || second == sought; }
  };
  using Tokens = std::vector<Token>;

  struct Page {
    Tokens title;
    Tokens text;
    int site = 0;
    std::uint32_t length = 0;
    std::vector<Instant> visits;
    bool live = true;
  };

  int below(int limit) { return static_cast<int>(random_() % limit); }
  int word();
  Instant time();
  Tokens tokens(int count);
  void add_page(int usual_length);
  Sought sought(Need need);
  static bool occurs(const Sought& sought, const Tokens& tokens);
  void mark(const Sought& sought, std::vector<char>& pages) const;

  std::mt19937 random_;
  std::vector<Page> pages_{{.live = false}};  // By id.
  std::vector<std::vector<int>> pages_with_;  // By word.
};

}  // namespace waymark::test
