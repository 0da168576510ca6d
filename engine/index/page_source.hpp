#pragma once

#include <functional>
#include <vector>

#include "index/document.hpp"

namespace waymark {

// The truth that an index is derived from. Ids are never used again, and a page under one never changes.
class PageSource {
 public:
  virtual ~PageSource() = default;

  struct Listing {
    std::vector<std::pair<PageId, PageKey>> pages;  // In order.
    PageId highest{};                               // That was ever given out.
  };
  virtual Listing list() = 0;

  // In order, from the id after `after` to `last`, while `visit` returns true.
  virtual void each(PageId after, PageId last, const std::function<bool(const Document&)>& visit) = 0;
};

}  // namespace waymark
