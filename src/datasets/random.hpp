// Random numbers by index, so that data can be drawn in parallel and is the same on every machine.
#pragma once

#include <cstdint>

#include <heddle/detail/host_device.hpp>

namespace heddle::datasets {

/// Output `index` of the SplitMix64 generator that `seed` starts.
HEDDLE_HOST_DEVICE constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Uniform in [0, 1).
HEDDLE_HOST_DEVICE constexpr double random_fraction(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(random_bits(seed, index) >> 11) * 0x1p-53;
}

}  // namespace heddle::datasets
