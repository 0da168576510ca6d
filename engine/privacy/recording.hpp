// When and where nothing is recorded. The extension applies the same rules before it queues an event; the
// agent has the last word, since another browser or the CLI may have changed them meanwhile.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "store/database.hpp"

namespace waymark {

class RecordingRules {
 public:
  explicit RecordingRules(Database& db);

  bool paused() const;
  // Events are judged by their own time, as they may arrive long after it.
  bool paused_at(Instant time) const;
  void pause(Instant time);
  void resume(Instant time);

  // A rule covers a host and its subdomains; the longest rule that matches decides.
  bool blocks(std::string_view host) const;
  void set_blocked(const std::string& site, bool blocked);
  std::vector<std::string> sites(bool blocked) const;

 private:
  Database& db_;
  std::map<std::string, bool, std::less<>> sites_;
};

}  // namespace waymark
