// When and where nothing is recorded. The extension applies the same rules before it queues an event; the
// agent has the last word, since another browser or the CLI may have changed them meanwhile.
#pragma once

#include "base/time.hpp"
#include "privacy/site_rules.hpp"
#include "store/database.hpp"

namespace waymark {

// What is from before these times is past keeping.
struct Horizon {
  Instant visits;
  Instant texts;
};

class RecordingRules {
 public:
  explicit RecordingRules(Database& db);

  bool paused() const;
  // Events are judged by their own time, as they may arrive long after it.
  bool paused_at(Instant time) const;
  void pause(Instant time);
  void resume(Instant time);

  bool blocks(std::string_view host) const { return is_blocked(sites_, host); }
  void set_blocked(const std::string& site, bool blocked);
  const SiteRules& sites() const { return sites_; }

  const Horizon& horizon() const { return horizon_; }
  void set_horizon(const Horizon& horizon) { horizon_ = horizon; }

 private:
  Database& db_;
  SiteRules sites_;
  Horizon horizon_;
};

}  // namespace waymark
