#include "activity/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace waymark {
namespace {

constexpr double kScrolledDepth = 0.6;
constexpr double kUsualTextBytes = 3000;  // Compressed: about a thousand words.

struct Action {
  EventType type;
  std::string_view name;
  double EvidenceWeights::* strength;
  bool decisive;  // It outweighs a short stay.
};

constexpr Action kActions[] = {
    {EventType::bookmark, "bookmarked", &EvidenceWeights::bookmarked, true},
    {EventType::save, "saved", &EvidenceWeights::saved, true},
    {EventType::print, "printed", &EvidenceWeights::printed, true},
    {EventType::copy, "copied", &EvidenceWeights::copied, true},
    {EventType::submit, "submitted", &EvidenceWeights::submitted, false},
    {EventType::paste, "pasted", &EvidenceWeights::pasted, false},
    {EventType::find, "searched within", &EvidenceWeights::searched_within, false}};

// From -1 for an instant to 1 for minutes; 0 if the time is unknown. A short page takes less to read, and a
// long one more to rule out, by up to half as much again.
double stay(const Reading& reading, const EvidenceWeights& weights) {
  if (!reading.seconds) return 0;
  const double length =
      reading.text_bytes == 0
          ? 1
          : std::clamp(std::cbrt(static_cast<double>(reading.text_bytes) / kUsualTextBytes), 1 / 1.5, 1.5);
  return *reading.seconds <= 0 ? -1
                               : std::tanh(std::log(*reading.seconds / (weights.neutral_seconds * length)));
}

struct Context {
  bool imported = false;
  bool last = false;  // Nothing in the session came after it.
  bool linked_on = false;
};

// Independent signs in favour, each of which removes its share of the remaining doubt.
double weigh_for(const Reading& reading, const Context& context, const EvidenceWeights& weights,
                 std::vector<std::string_view>& evidence) {
  const double stayed = stay(reading, weights);
  double doubt = 1;
  const auto favour = [&](bool present, std::string_view name, double strength) {
    if (!present) return;
    doubt *= 1 - strength;
    evidence.push_back(name);
  };
  favour(stayed > 0, "read", weights.read * stayed);
  favour(!reading.seconds, "opened", weights.opened);
  // Few people look that far, and they have passed over what stands above.
  const double more_clicks = std::pow(static_cast<double>(reading.place), weights.position) - 1;
  favour(more_clicks > 0 && stayed >= 0, "chosen from further down",
         1 - std::pow(1 - weights.opened, more_clicks));
  favour(stayed > 0 && reading.scroll >= kScrolledDepth, "scrolled", weights.scrolled);
  for (const Action& action : kActions)
    favour(reading.has(action.type), action.name, weights.*action.strength);
  // With no sign that the page was so much as looked at, the search may as well have been given up.
  const bool used =
      reading.seconds || std::ranges::any_of(kActions, [&](const Action& a) { return reading.has(a.type); });
  favour(context.last && used, "ended the session", weights.ended_session);
  return (1 - doubt) * std::pow(weights.per_link, reading.hops - 1);
}

Verdict weigh(const Reading& reading, const Context& context, const EvidenceWeights& weights) {
  if (reading.vote != 0)
    return {reading.vote * kFullWeight, false, {reading.vote > 0 ? "voted for" : "voted against"}};
  const double stayed = stay(reading, weights);
  const bool decided =
      std::ranges::any_of(kActions, [&](const Action& a) { return a.decisive && reading.has(a.type); });
  Verdict verdict;
  double weight = 0;
  if (decided || stayed > 0 || (context.imported && !reading.seconds)) {
    weight = weigh_for(reading, context, weights, verdict.evidence);
  } else if (stayed < 0 && reading.hops == 1 && !context.linked_on && (reading.left || !context.last)) {
    // A glance that ends the session may have found the answer.
    weight = weights.left_quickly * stayed * (context.last ? 0.5 : 1);
    verdict.evidence.emplace_back("left quickly");
  }
  const int rounded =
      std::clamp(static_cast<int>(std::lround(weight * kFullWeight)), 1 - kFullWeight, kFullWeight - 1);
  if (std::abs(rounded) >= kSlightestWeight) verdict.weight = rounded;
  return verdict;
}

}  // namespace

std::vector<Verdict> judge(const Trail& trail, const EvidenceWeights& weights) {
  const std::vector<Reading>& readings = trail.readings;
  std::vector<Context> contexts(readings.size(),
                                {.imported = trail.imported && trail.engine != kMadeUpEngine});
  std::optional<std::size_t> last;
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const Reading& reading = readings[index];
    if (reading.parent) contexts[*reading.parent].linked_on = true;
    // A tab that was opened in the background and never looked at did not end anything.
    const bool looked_at = trail.imported || reading.seconds;
    if (looked_at && (!last || reading.last_active >= readings[*last].last_active)) last = index;
  }
  if (last) contexts[*last].last = trail.ends_session;

  std::vector<Verdict> verdicts;
  verdicts.reserve(readings.size());
  for (std::size_t index = 0; index < readings.size(); ++index)
    verdicts.push_back(weigh(readings[index], contexts[index], weights));
  const int signpost = static_cast<int>(std::lround(weights.signpost * (kFullWeight - 1)));
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const std::optional<std::size_t> parent = readings[index].parent;
    if (parent && verdicts[index].weight >= kServedWeight && verdicts[*parent].weight == 0)
      verdicts[*parent] = {signpost, true, {"led to the answer"}};
  }
  return verdicts;
}

}  // namespace waymark
