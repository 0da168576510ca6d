#include "ranking/preferences.hpp"

#include "activity/event.hpp"

namespace waymark {

Preferences read_preferences(Database& db) {
  Preferences preferences;
  db.each<std::string, std::string_view>(
      "SELECT substr(name, 6), value FROM settings WHERE name GLOB 'rule:*'",
      [&](std::string site, std::string_view name) {
        if (const auto preference = named<Preference>(kPreferenceNames, name))
          preferences.emplace(std::move(site), *preference);
      });
  return preferences;
}

void set_preference(Database& db, const std::string& site, std::optional<Preference> preference) {
  if (preference) {
    db.run("INSERT OR REPLACE INTO settings (name, value) VALUES ('rule:' || ?, ?)", site,
           kPreferenceNames.at(static_cast<std::size_t>(*preference)));
  } else {
    db.run("DELETE FROM settings WHERE name = 'rule:' || ?", site);
  }
}

}  // namespace waymark
