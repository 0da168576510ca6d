#include "privacy/recording.hpp"

#include "schemas/embedded.hpp"
#include "text/json.hpp"

namespace waymark {

RecordingRules::RecordingRules(Database& db) : db_(db) {
  const JsonDocument built_in(schemas::kBlockedSites);
  for (const std::string_view group : built_in.root().keys()) {
    if (const JsonValue list = built_in.root()[group]; list.is_array()) {
      for (const JsonValue& site : list.items()) sites_.emplace(site.text(), true);
    }
  }
  db.each<std::string, bool>("SELECT site, blocked FROM site_rules",
                             [&](const std::string& site, bool blocked) { sites_[site] = blocked; });
}

bool RecordingRules::paused() const { return db_.count("SELECT 1 FROM pauses WHERE stop IS NULL") != 0; }

bool RecordingRules::paused_at(Instant time) const {
  return db_.count("SELECT 1 FROM pauses WHERE start <= ?1 AND (stop IS NULL OR ?1 < stop) LIMIT 1", time) !=
         0;
}

void RecordingRules::pause(Instant time) {
  if (!paused()) db_.run("INSERT INTO pauses (start) VALUES (?)", time);
}

void RecordingRules::resume(Instant time) { db_.run("UPDATE pauses SET stop = ? WHERE stop IS NULL", time); }

void RecordingRules::set_blocked(const std::string& site, bool blocked) {
  db_.run("INSERT OR REPLACE INTO site_rules (site, blocked) VALUES (?, ?)", site, blocked);
  sites_[site] = blocked;
}

}  // namespace waymark
