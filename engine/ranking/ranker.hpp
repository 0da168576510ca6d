// Re-ranks from memory, and says why. Any thread may call `rank` at any time: it waits neither for the
// database's writer nor for trust to be computed. The other functions are for whoever holds the writer.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "activity/own_marks.hpp"
#include "activity/sessions.hpp"
#include "base/weights.hpp"
#include "ranking/mutes.hpp"
#include "ranking/preferences.hpp"
#include "ranking/result.hpp"
#include "trust/colleague.hpp"

namespace waymark {

class Ranker {
 public:
  // `reader` is for its use alone. Without threads it may be the writer.
  explicit Ranker(Database& reader);
  ~Ranker();

  // `given` has a URL, and perhaps a title and a snippet, for each of the engine's results. Returns each URL
  // once, best first.
  std::vector<Result> rank(std::string_view query, std::vector<Result> given, Instant now) const;

  // Pages that served trusted members, and that one has not visited.
  std::vector<Result> recommend(std::size_t limit) const;

  // Takes in the marks committed since the last call. True if they may change whom to trust.
  bool catch_up(std::span<const WithdrawnMark> withdrawn);
  void drop(std::vector<RetractedMark> marks);
  void mute(Mutes mutes);

  // Pages of blocked sites are never added.
  void follow(const SiteRules& sites, Preferences preferences);
  // One's latest searches, the latest first, whose session a query may go on with.
  void follow(std::vector<SearchRow> searches);
  void set_weights(const Weights& weights);

  // Computes each colleague's standing from the marks.
  void weigh(std::vector<Colleague> colleagues, Day today);
  const std::vector<Colleague>& colleagues() const { return colleagues_; }

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::vector<Colleague> colleagues_;
};

}  // namespace waymark
