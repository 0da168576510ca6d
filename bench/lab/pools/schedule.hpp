// A random history of a pool, with every kind of fault, which is then healed and checked against a Chronicle.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>

namespace waymark::lab {

// How often each thing happened.
using Happenings = std::map<std::string, std::int64_t>;

// Returns what went wrong, or nothing. With `story`, it tells there what it does.
std::string run_schedule(std::uint64_t seed, Happenings& happenings, std::ostream* story = nullptr);

}  // namespace waymark::lab
