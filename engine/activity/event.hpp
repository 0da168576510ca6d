// What a browser or an import says happened. schemas/api.json describes each kind.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/time.hpp"
#include "text/url.hpp"

namespace waymark {

enum class VisitId : std::int64_t {};
using SearchId = VisitId;  // A search is known by the visit to its result page.

enum class EventType : std::uint8_t {
  visit,
  title,
  text,
  search,
  attention,
  idle,
  scroll,
  copy,
  paste,
  find,
  print,
  save,
  bookmark,
  submit,
  leave,
  come_back,
  // The user's corrections.
  upvote,
  downvote,
  unvote,
  split,
  join,
  mission  // `amount` is the seconds back to the session that this one resumes, or 0 for none.
};
inline constexpr std::array<std::string_view, 22> kEventNames{
    "visit",  "title",    "text",   "search", "attention", "idle",   "scroll", "copy",
    "paste",  "find",     "print",  "save",   "bookmark",  "submit", "leave",  "return",
    "upvote", "downvote", "unvote", "split",  "join",      "mission"};

enum class How : std::uint8_t { link, new_tab, form, redirect, typed, other };
inline constexpr std::array<std::string_view, 6> kHowNames{"link",     "new_tab", "form",
                                                           "redirect", "typed",   "other"};

inline std::string_view name_of(EventType type) { return kEventNames.at(static_cast<std::size_t>(type)); }
inline std::string_view name_of(How how) { return kHowNames.at(static_cast<std::size_t>(how)); }

template <class Enum, std::size_t N>
std::optional<Enum> named(const std::array<std::string_view, N>& names, std::string_view name) {
  for (std::size_t index = 0; index < N; ++index) {
    if (names[index] == name) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

struct Arrival {
  std::optional<Url> url;  // Empty for the result page of an imported search.
  std::optional<Url> via;
  std::string title;
  std::string from;  // A visit, or empty.
  How how = How::other;
  std::optional<std::int64_t> tab, window, tabs, windows;
};

struct Title {
  std::string text;
};

// From pack_text.
struct PackedText {
  std::string bytes;
};

struct ShownResult {
  Url url;
  std::string title;
  std::string snippet;
  std::int64_t place = 0;
  std::int64_t rank = 0;
};

struct Search {
  std::string engine;
  std::string query;
  std::vector<ShownResult> results;
};

// Its text has been through clean_text.
struct Event {
  std::string id;
  std::string visit;
  Instant time;
  EventType type = EventType::leave;
  double amount = 0;  // Milliseconds, or scroll depth.
  std::variant<std::monostate, Arrival, Title, PackedText, Search> detail;
};

struct Source {
  std::string name;
  bool imported = false;
};

}  // namespace waymark
