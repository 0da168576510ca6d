// The user's standing orders for whole sites, which override the evidence.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "store/database.hpp"

namespace waymark {

enum class Preference : std::uint8_t { pin, raise, lower, block };
inline constexpr std::array<std::string_view, 4> kPreferenceNames{"pin", "raise", "lower", "block"};

// By site. One covers the subdomains too, and the longest that matches decides.
using Preferences = std::map<std::string, Preference, std::less<>>;

Preferences read_preferences(Database& db);
void set_preference(Database& db, const std::string& site, std::optional<Preference> preference);

}  // namespace waymark
