// The inverted index: a row of segments that follows a PageSource. It keeps no record of its own beyond them.
// What is missing, damaged or retired is found at `open` by comparing them with the source, so no crash can
// mislead it.
//
// Any thread may call `snapshot`, and one may call `tend`. The rest are for one thread at a time.
#pragma once

#include <atomic>
#include <mutex>

#include "index/page_source.hpp"
#include "index/upkeep.hpp"

namespace waymark {

class Index {
 public:
  Index(SegmentFiles& files, Day today);

  // Takes up the sound files, and builds what is missing between them. May be called again.
  void open(PageSource& source);
  // Takes in the new pages, and drops the retired ones, in one step.
  void follow(PageSource& source, std::span<const PageId> retired);
  // Removes every file that holds a retired state of these pages.
  void purge(std::span<const PageKey> pages);

  // Does one merge or rebuild. False if none was due.
  bool tend(PageSource& source, Pace pace);

  std::shared_ptr<const Snapshot> snapshot(Day today);
  // False if something else has touched its files, which calls for `open`.
  bool intact() const;

 private:
  using Segments = std::vector<std::shared_ptr<const Segment>>;

  Segments build(PageSource& source, PageId after, PageId last, const std::function<bool()>& stop);
  std::unique_lock<std::mutex> interrupt_tending();
  std::shared_ptr<const Snapshot> current() const;
  void change(const std::function<void(std::vector<Part>& parts, Day& today)>& edit);

  SegmentFiles& files_;
  PageId followed_{};

  std::mutex tending_;
  std::atomic<bool> interrupted_ = false;

  std::mutex changing_;
  mutable std::mutex guard_;  // Over the pointer alone.
  std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace waymark
