#include "index/snapshot.hpp"

namespace waymark {
namespace {

constexpr std::uint32_t kHalfRecentDays = 30;
constexpr std::uint32_t kMinutesPerDay = 24 * 60;

// From the top today towards 1.
std::uint32_t recency(const PageFacts& page, Day today) {
  const std::uint32_t day = page.last / kMinutesPerDay;
  const std::uint32_t age = std::max(day_number(today), day) - day;
  return 1 + (2 * (PageWeights::kTopRecency - 1) * kHalfRecentDays / (kHalfRecentDays + age) + 1) / 2;
}

std::shared_ptr<const Boosts> summed_up(std::vector<PageWeights> pages) {
  auto boosts = std::make_shared<Boosts>();
  boosts->ranges.resize(pages.size() / kRangePages);
  for (std::size_t page = 0; page < pages.size(); ++page) {
    if (!pages[page].is_live()) continue;
    ++boosts->live;
    boosts->ranges[page / kRangePages] =
        std::max(boosts->ranges[page / kRangePages], pages[page].recency_boost());
  }
  boosts->highest = std::ranges::max(boosts->ranges);
  boosts->pages = std::move(pages);
  return boosts;
}

}  // namespace

Part make_part(std::shared_ptr<const Segment> segment, Day today,
               const std::function<bool(const PageFacts&)>& is_live) {
  std::vector<PageWeights> pages(std::size_t{ranges_for(segment->size())} * kRangePages);
  for (std::uint32_t page = 0; page < segment->size(); ++page) {
    const PageFacts& facts = segment->pages()[page];
    if (is_live(facts)) pages[page] = {facts.norm, facts.merit, recency(facts, today)};
  }
  return {std::move(segment), summed_up(std::move(pages))};
}

void retire(Part& part, std::span<const PageId> ids) {
  std::vector<PageWeights> pages;
  for (const PageId id : ids) {
    if (id < part.first() || id > part.last()) continue;
    if (const std::optional<std::uint32_t> page = part.segment->number_of(id)) {
      if (pages.empty()) pages = part.boosts->pages;
      pages[*page] = {};
    }
  }
  if (!pages.empty()) part.boosts = summed_up(std::move(pages));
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
