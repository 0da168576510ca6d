// What can be forgotten by name, and how a URL names it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "text/url.hpp"

namespace waymark {

// In Unicode's form NFC, where an accented letter has one spelling however it was typed.
std::string composed_query(std::string_view query);

// The same for queries that differ only in case and spacing. A tombstone cannot be computed again, so
// this must never change.
enum class QueryKey : std::int64_t {};
QueryKey query_key(std::string_view query);

// A part of a URL with its escapes undone, and a space for each "+".
std::string unescape(std::string_view value);

// The queries that a URL may carry in its parameters, or in those of a URL inside it.
std::vector<QueryKey> queries_in(std::string_view url);

// The names under which a host is forgotten: its own, with and without "www.", and its parent domains.
std::vector<std::string> sites_over(std::string_view host);

class Subjects {
 public:
  void add_page(const Url& url);
  void set_site(std::string site) { site_ = std::move(site); }
  void set_query(QueryKey query) { query_ = query; }

  bool empty() const { return pages_.empty() && site_.empty() && !query_; }
  // `url` is in the stored form. Few are parsed, so this can run over a whole table.
  bool has_url(std::string_view url) const;
  bool has_query(std::string_view query) const { return query_ && query_ == query_key(query); }

 private:
  std::set<PageKey> pages_;
  std::set<std::string, std::less<>> hosts_;  // Of the pages, without "www.".
  std::string site_;
  std::optional<QueryKey> query_;
};

}  // namespace waymark
