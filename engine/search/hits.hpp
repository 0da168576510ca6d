#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "index/document.hpp"

namespace waymark {

struct Hit {
  float score = 0;
  std::uint32_t part = 0;
  std::uint32_t page = 0;
  std::uint32_t words = 0;  // How many of the query's it has.
  const PageFacts* facts = nullptr;
};

// Of equals, the one seen last comes first, and then the one stored first.
inline bool is_better(const Hit& a, const Hit& b) {
  if (a.score != b.score) return a.score > b.score;
  return std::tie(b.facts->last, a.facts->id) < std::tie(a.facts->last, b.facts->id);
}

// The best hits so far.
class TopHits {
 public:
  explicit TopHits(std::size_t size) : size_(size) {}

  std::size_t size() const { return size_; }
  // What a page must score to have a chance.
  float threshold() const { return threshold_; }
  bool admits(const Hit& hit) const { return heap_.size() < size_ || is_better(hit, heap_.front()); }

  [[gnu::noinline]] void add(const Hit& hit) {
    const auto order = [](const Hit& a, const Hit& b) { return is_better(a, b); };
    if (heap_.empty()) heap_.reserve(size_);
    if (heap_.size() == size_) {
      std::pop_heap(heap_.begin(), heap_.end(), order);
      heap_.pop_back();
    }
    heap_.push_back(hit);
    std::push_heap(heap_.begin(), heap_.end(), order);
    if (heap_.size() == size_) threshold_ = heap_.front().score;
  }

  std::vector<Hit> sorted() && {
    std::ranges::sort(heap_, [](const Hit& a, const Hit& b) { return is_better(a, b); });
    return std::move(heap_);
  }

 private:
  std::size_t size_;
  std::vector<Hit> heap_;  // The worst on top.
  float threshold_ = 0;
};

}  // namespace waymark
