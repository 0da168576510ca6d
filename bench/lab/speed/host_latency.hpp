#pragma once

#include "lab/speed/search_speed.hpp"

namespace waymark::lab {

// Times `search`, with snippets, through the host of a real agent: at rest, while typing, and during an
// import. Then looks at what the idle agent holds and does.
Json host_latency(const SearchSpeedOptions& options);

}  // namespace waymark::lab
