#include "index/snapshot.hpp"

namespace waymark {
namespace {

// At most; together under a half, which is what a byte holds.
constexpr float kMeritBoost = 0.25F;
constexpr float kRecencyBoost = 0.1F;
constexpr float kHalfRecentDays = 30;
constexpr std::uint32_t kMinutesPerDay = 24 * 60;

std::uint8_t boost_code(const PageFacts& page, Day today) {
  const std::uint32_t day = page.last / kMinutesPerDay;
  const auto age = static_cast<float>(std::max(day_number(today), day) - day);
  const float boost = kMeritBoost * static_cast<float>(page.merit) / 100 +
                      kRecencyBoost * kHalfRecentDays / (kHalfRecentDays + age);
  return static_cast<std::uint8_t>(1 + boost * 512);
}

std::shared_ptr<const Boosts> summed_up(std::vector<std::uint8_t> codes) {
  auto boosts = std::make_shared<Boosts>();
  for (std::size_t start = 0; start < codes.size(); start += kRangePages) {
    boosts->ranges.push_back(Boosts::value(std::ranges::max(std::span(codes).subspan(start, kRangePages))));
  }
  boosts->highest = std::ranges::max(boosts->ranges);
  boosts->live = static_cast<std::uint32_t>(std::ssize(codes) - std::ranges::count(codes, 0));
  boosts->pages = std::move(codes);
  return boosts;
}

}  // namespace

Part make_part(std::shared_ptr<const Segment> segment, Day today,
               const std::function<bool(const PageFacts&)>& is_live) {
  std::vector<std::uint8_t> codes(std::size_t{ranges_for(segment->size())} * kRangePages);
  std::ranges::transform(segment->pages(), codes.begin(), [&](const PageFacts& page) {
    return is_live(page) ? boost_code(page, today) : std::uint8_t{0};
  });
  return {std::move(segment), summed_up(std::move(codes))};
}

void retire(Part& part, std::span<const PageId> ids) {
  std::vector<std::uint8_t> codes;
  for (const PageId id : ids) {
    if (id < part.first() || id > part.last()) continue;
    if (const std::optional<std::uint32_t> page = part.segment->number_of(id)) {
      if (codes.empty()) codes = part.boosts->pages;
      codes[*page] = 0;
    }
  }
  if (!codes.empty()) part.boosts = summed_up(std::move(codes));
}

Snapshot::Snapshot(std::vector<Part> oldest_first, Day day) : parts(std::move(oldest_first)), today(day) {
  for (const Part& part : parts) {
    totals.pages += part.segment->size();
    totals.words += static_cast<double>(part.segment->words());
    languages |= part.segment->languages();
  }
  factors = factors_for(kDefaultModel);
  for (Part& part : parts) part.peak_scale = part.segment->peak_scale(factors);
}

LengthFactors Snapshot::factors_for(Model model) const {
  return length_factors(model, totals.words / std::max(totals.pages, 1.0));
}

}  // namespace waymark
