#include "fetch/global_address.hpp"

#include <algorithm>

namespace waymark {
namespace {

struct Range {
  const char* start;
  int bits;
};

constexpr int kMappedBits = 96;
constexpr Range kMapped{"::ffff:0:0", kMappedBits};
constexpr Range kNat64{"64:ff9b::", kMappedBits};
constexpr Range kUnicast{"2000::", 3};

constexpr Range kSpecialV4[] = {
    {"0.0.0.0", 8},     {"10.0.0.0", 8},      {"100.64.0.0", 10},  {"127.0.0.0", 8},    {"169.254.0.0", 16},
    {"172.16.0.0", 12}, {"192.0.0.0", 24},    {"192.0.2.0", 24},   {"192.88.99.0", 24}, {"192.168.0.0", 16},
    {"198.18.0.0", 15}, {"198.51.100.0", 24}, {"203.0.113.0", 24}, {"224.0.0.0", 3}};

// Protocols' own, Teredo among them; documentation; 6to4; documentation.
constexpr Range kSpecialV6[] = {{"2001::", 23}, {"2001:db8::", 32}, {"2002::", 16}, {"3fff::", 20}};

// Compares the range's bits that follow the first `skipped`.
bool within(const os::IpAddress& address, const Range& range, int skipped = 0) {
  const os::IpAddress start = os::parse_ip_address(range.start).value_or(os::IpAddress());
  for (int bit = skipped; bit < skipped + range.bits; ++bit) {
    if (((address.at(bit / 8) ^ start.at(bit / 8)) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

}  // namespace

bool is_global(const os::IpAddress& address) {
  if (within(address, kMapped) || within(address, kNat64))
    return std::ranges::none_of(kSpecialV4,
                                [&](const Range& range) { return within(address, range, kMappedBits); });
  return within(address, kUnicast) &&
         std::ranges::none_of(kSpecialV6, [&](const Range& range) { return within(address, range); });
}

}  // namespace waymark
