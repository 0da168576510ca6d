#include "index/index.hpp"

#include <absl/container/flat_hash_set.h>

#include "index/segment_builder.hpp"
#include "index/segment_merge.hpp"

namespace waymark {
namespace {

constexpr PageId kLastId{~0U};

using Listed = std::span<const std::pair<PageId, PageKey>>;

PageId before(PageId id) { return PageId{static_cast<std::uint32_t>(id) - 1}; }
bool never() { return false; }
bool always(const PageFacts& /*page*/) { return true; }

// Those from `first` to `last`.
Listed between(Listed listed, PageId first, PageId last) {
  const auto id = &Listed::value_type::first;
  return {std::ranges::lower_bound(listed, first, {}, id), std::ranges::upper_bound(listed, last, {}, id)};
}

// Empty if the segment is not of this source: it lacks one of its pages, or has one that it never gave out.
std::optional<Part> recognise(const std::shared_ptr<const Segment>& segment,
                              const PageSource::Listing& source, Day today) {
  Listed wanted = between(source.pages, segment->pages().front().id, segment->pages().back().id);
  Part part = make_part(segment, today, [&](const PageFacts& page) {
    const bool live = !wanted.empty() && wanted.front() == std::pair(page.id, page.key);
    if (live) wanted = wanted.subspan(1);
    return live;
  });
  return wanted.empty() && part.last() <= source.highest ? std::optional(std::move(part)) : std::nullopt;
}

// Tells, for pages in order of id, whether these parts have them alive.
auto alive_in(std::span<const Part> parts) {
  return [parts, number = 0U](const PageFacts& page) mutable {
    for (; !parts.empty() && parts.front().last() < page.id; number = 0) parts = parts.subspan(1);
    if (parts.empty()) return false;
    const std::span<const PageFacts> pages = parts.front().segment->pages();
    while (pages[number].id < page.id) ++number;
    return pages[number].id == page.id && parts.front().is_live(number);
  };
}

// Removes the files of segments that are never published.
struct Unpublished {
  std::vector<std::shared_ptr<const Segment>> segments;

  ~Unpublished() {
    for (const auto& segment : segments) {
      try {
        segment->file().remove();
      } catch (const std::exception&) {
        continue;  // The next `open` finds it.
      }
    }
  }
};

}  // namespace

Index::Index(SegmentFiles& files, Day today)
    : files_(files), snapshot_(std::make_shared<Snapshot>(std::vector<Part>(), today)) {}

std::shared_ptr<const Snapshot> Index::current() const {
  const std::scoped_lock lock(guard_);
  return snapshot_;
}

void Index::change(const std::function<void(std::vector<Part>&, Day&)>& edit) {
  const std::scoped_lock turn(changing_);
  const std::shared_ptr<const Snapshot> old = current();
  std::vector<Part> parts = old->parts;
  Day today = old->today;
  edit(parts, today);
  auto fresh = std::make_shared<const Snapshot>(std::move(parts), today);
  const std::scoped_lock lock(guard_);
  snapshot_ = std::move(fresh);
}

std::shared_ptr<const Snapshot> Index::snapshot(Day today) {
  if (std::shared_ptr<const Snapshot> latest = current(); latest->today == today) return latest;
  change([&](std::vector<Part>& parts, Day& day) {
    day = today;
    for (Part& part : parts) part.boosts = make_part(part.segment, today, alive_in({&part, 1})).boosts;
  });
  return current();
}

bool Index::intact() const {
  return std::ranges::all_of(current()->parts,
                             [](const Part& part) { return part.segment->file().intact(); });
}

std::unique_lock<std::mutex> Index::interrupt_tending() {
  interrupted_ = true;
  std::unique_lock lock(tending_);
  interrupted_ = false;
  return lock;
}

// Nothing, if it was stopped.
Index::Segments Index::build(PageSource& source, PageId after, PageId last,
                             const std::function<bool()>& stop) {
  Unpublished built;
  SegmentBuilder builder;
  const auto flush = [&] { built.segments.push_back(std::exchange(builder, {}).finish(files_)); };
  source.each(after, last, [&](const Document& document) {
    builder.add(document);
    if (builder.full()) flush();
    return !stop();
  });
  if (stop()) return {};
  if (!builder.empty()) flush();
  return std::exchange(built.segments, {});
}

void Index::open(PageSource& source) {
  const std::unique_lock lock = interrupt_tending();
  Segments found;
  for (std::unique_ptr<SegmentFile>& file : files_.open_all()) {
    if (Segment::is_sound(file->bytes())) {
      found.push_back(std::make_shared<Segment>(std::move(file)));
    } else {
      file->remove();
    }
  }
  // A crash may have left both a merged segment and its pieces.
  std::ranges::sort(found, {}, [](const auto& segment) {
    return std::pair(segment->pages().front().id, ~segment->size());
  });

  const PageSource::Listing listing = source.list();
  const Day today = current()->today;
  std::vector<Part> kept;
  PageId reached{};
  for (const std::shared_ptr<const Segment>& segment : found) {
    std::optional<Part> part = recognise(segment, listing, today);
    segment->file().rest();
    if (!part || part->first() <= reached) {
      segment->file().remove();
      continue;
    }
    for (auto& missing : build(source, reached, before(part->first()), never))
      kept.push_back(make_part(std::move(missing), today, always));
    reached = part->last();
    kept.push_back(*std::move(part));
  }
  change([&](std::vector<Part>& parts, Day& day) {
    parts = std::move(kept);
    day = today;
  });
  followed_ = reached;
}

void Index::follow(PageSource& source, std::span<const PageId> retired) {
  Segments built;
  std::exception_ptr failure;
  try {
    built = build(source, followed_, kLastId, never);
  } catch (const std::exception&) {
    failure = std::current_exception();  // Pages retire even on a full disk.
  }
  if (!built.empty()) followed_ = built.back()->pages().back().id;
  if (!built.empty() || !retired.empty()) {
    change([&](std::vector<Part>& parts, Day& today) {
      for (Part& part : parts) retire(part, retired);
      for (auto& segment : built) parts.push_back(make_part(std::move(segment), today, always));
    });
  }
  if (failure) std::rethrow_exception(failure);
}

void Index::purge(std::span<const PageKey> pages) {
  const std::unique_lock lock = interrupt_tending();
  const absl::flat_hash_set<PageKey> keys(pages.begin(), pages.end());
  change([&](std::vector<Part>& parts, Day& /*today*/) {
    for (Part& part : parts) {
      for (std::uint32_t page = 0; page < part.segment->size() && !part.tainted; ++page) {
        part.tainted = !part.is_live(page) && keys.contains(part.segment->pages()[page].key);
      }
      if (part.tainted) part.segment->file().remove();
    }
  });
}

bool Index::tend(PageSource& source, Pace pace) {
  const std::scoped_lock lock(tending_);
  const std::shared_ptr<const Snapshot> start = current();
  const std::optional<Chore> chore = next_chore(start->parts, pace);
  if (!chore) return false;
  const auto stop = [this] { return interrupted_.load(); };
  std::vector<const Segment*> old;
  for (const Part& part : std::span(start->parts).subspan(chore->first, chore->count))
    old.push_back(part.segment.get());

  Unpublished made;
  if (chore->rebuild) {
    made.segments =
        build(source, before(start->parts[chore->first].first()), start->parts[chore->first].last(), stop);
  } else if (auto merged = merge_segments(old, files_, stop)) {
    made.segments.push_back(std::move(merged));
  }
  if (stop()) return true;
  if (!intact()) return false;
  // Only `follow` has run meanwhile, which leaves each part in its place.
  change([&](std::vector<Part>& parts, Day& today) {
    const auto first = parts.begin() + static_cast<std::ptrdiff_t>(chore->first);
    std::vector<Part> fresh;
    fresh.reserve(made.segments.size());
    for (const auto& segment : made.segments)
      fresh.push_back(make_part(segment, today, alive_in({first, chore->count})));
    parts.insert(parts.erase(first, first + std::ssize(old)), fresh.begin(), fresh.end());
  });
  made.segments.clear();
  for (const Segment* segment : old) segment->file().remove();
  return true;
}

}  // namespace waymark
