#pragma once

#include <functional>
#include <span>

#include "index/segment.hpp"

namespace waymark {

// Joins segments that follow each other. Retired pages stay, since only a rebuild can tell which spellings
// were theirs alone. Null if `stop` says so; it is asked often.
std::shared_ptr<const Segment> merge_segments(std::span<const Segment* const> segments, SegmentFiles& files,
                                              const std::function<bool()>& stop);

}  // namespace waymark
