#include "activity/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace waymark {
namespace {

constexpr double kNeutralSeconds = 15;  // Less speaks against a page, more for it.
constexpr double kLongRead = 0.6;
constexpr double kBounce = 0.5;
constexpr double kUntimedClick = 0.15;
constexpr double kEndedSession = 0.35;
constexpr double kScrolledDepth = 0.6;
constexpr double kScrolled = 0.1;
constexpr double kSignpost = 0.2;
constexpr double kKeptPerHop = 0.85;
constexpr double kSlightest = 0.15;

struct Action {
  EventType type;
  std::string_view name;
  double strength;
  bool decisive;  // It outweighs a short stay.
};

constexpr Action kActions[] = {
    {EventType::bookmark, "bookmarked", 0.6, true},   {EventType::save, "saved", 0.6, true},
    {EventType::print, "printed", 0.6, true},         {EventType::copy, "copied", 0.5, true},
    {EventType::submit, "submitted", 0.1, false},     {EventType::paste, "pasted", 0.05, false},
    {EventType::find, "searched within", 0.05, false}};

// From -1 for an instant to 1 for minutes.
double stay(double seconds) { return seconds <= 0 ? -1 : std::tanh(std::log(seconds / kNeutralSeconds)); }

struct Context {
  bool imported = false;
  bool last = false;  // Nothing in the session came after it.
  bool linked_on = false;
};

// Independent signs in favour, each of which removes its share of the remaining doubt.
double weigh_for(const Reading& reading, const Context& context, double stayed,
                 std::vector<std::string_view>& evidence) {
  double doubt = 1;
  const auto favour = [&](bool present, std::string_view name, double strength) {
    if (!present) return;
    doubt *= 1 - strength;
    evidence.push_back(name);
  };
  favour(stayed > 0, "read", kLongRead * stayed);
  favour(!reading.seconds, "opened", kUntimedClick);
  favour(stayed > 0 && reading.scroll >= kScrolledDepth, "scrolled", kScrolled);
  for (const Action& action : kActions) favour(reading.has(action.type), action.name, action.strength);
  favour(context.last, "ended the session", kEndedSession);
  return (1 - doubt) * std::pow(kKeptPerHop, reading.hops - 1);
}

Verdict weigh(const Reading& reading, const Context& context) {
  const double stayed = reading.seconds ? stay(*reading.seconds) : 0;
  const bool decided =
      std::ranges::any_of(kActions, [&](const Action& a) { return a.decisive && reading.has(a.type); });
  Verdict verdict;
  double weight = 0;
  if (decided || stayed > 0 || (context.imported && !reading.seconds)) {
    weight = weigh_for(reading, context, stayed, verdict.evidence);
  } else if (stayed < 0 && reading.hops == 1 && !context.linked_on && (reading.left || !context.last)) {
    // A glance that ends the session may have found the answer.
    weight = kBounce * stayed * (context.last ? 0.5 : 1);
    verdict.evidence.emplace_back("left quickly");
  }
  if (std::abs(weight) >= kSlightest) verdict.weight = static_cast<int>(std::lround(weight * kFullWeight));
  return verdict;
}

}  // namespace

std::vector<Verdict> judge(const Trail& trail) {
  const std::vector<Reading>& readings = trail.readings;
  std::vector<Context> contexts(readings.size(), {.imported = trail.imported});
  std::optional<std::size_t> last;
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const Reading& reading = readings[index];
    if (reading.parent) contexts[*reading.parent].linked_on = true;
    // A tab that was opened in the background and never looked at did not end anything.
    const bool looked_at = trail.imported || reading.seconds;
    if (looked_at && (!last || reading.last_active >= readings[*last].last_active)) last = index;
  }
  if (last) contexts[*last].last = trail.ends_session;

  std::vector<Verdict> verdicts(readings.size());
  std::ranges::transform(readings, contexts, verdicts.begin(), weigh);
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const std::optional<std::size_t> parent = readings[index].parent;
    if (parent && verdicts[index].weight >= kServedWeight && verdicts[*parent].weight == 0) {
      verdicts[*parent] = {static_cast<int>(kSignpost * kFullWeight), true, {"led to the answer"}};
    }
  }
  return verdicts;
}

}  // namespace waymark
