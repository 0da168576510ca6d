// Hot loops are written once, and compiled twice: for any processor, and for those with AVX2 and BMI2.
#pragma once

#include <array>
#include <cstdint>

namespace waymark {

// By value: std::max's reference keeps a loop from being vectorised.
inline float larger(float a, float b) { return a > b ? a : b; }

inline constexpr auto kLaneBits = [] {
  std::array<std::uint32_t, 32> bits{};
  for (std::uint32_t lane = 0; lane < bits.size(); ++lane) bits[lane] = 1U << lane;
  return bits;
}();

// A bit for each of 32 values that reaches `least`.
inline std::uint32_t lanes_reaching(const float* values, float least) {
  std::uint32_t lanes = 0;
  // Unrolled whole, the loop would not be vectorised.
#pragma GCC unroll 4
  for (std::uint32_t lane = 0; lane < 32; ++lane)
    lanes |= kLaneBits[lane] & -static_cast<std::uint32_t>(values[lane] >= least);
  return lanes;
}

// Adds to the values that have a bit in `lanes`, and then does the same.
inline std::uint32_t add_to_lanes(std::array<float, 32>& values, std::uint32_t lanes, float amount,
                                  float least) {
#pragma GCC unroll 4
  for (std::uint32_t lane = 0; lane < 32; ++lane) values[lane] += (lanes & kLaneBits[lane]) == 0 ? 0 : amount;
  return lanes_reaching(values.data(), least);
}

#if defined(__x86_64__)

inline const bool kHasWideVectors = [] {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}();

// The first two Zens take hundreds of cycles over PDEP.
inline const bool kHasFastDeposit =
    kHasWideVectors && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");

// Without fused multiplication, so that scores are the same on every machine.
template <class Work>
[[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt"), gnu::flatten]] auto with_wide_vectors(Work& work) {
  return work();
}

#endif

// Runs `work`, and all that can be inlined into it, with the best instructions that this processor has.
template <class Work>
auto with_best_vectors(Work work) {
#if defined(__x86_64__)
  if (kHasWideVectors) return with_wide_vectors(work);
#endif
  return work();
}

}  // namespace waymark
