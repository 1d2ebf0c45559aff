#pragma once

#include <cstdint>
#include <limits>

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

HEDDLE_HOST_DEVICE constexpr std::uint32_t multiply_high(std::uint32_t a, std::uint32_t b) {
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

HEDDLE_HOST_DEVICE constexpr std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b >> 64);
}

/// Divides any unsigned number by a fixed one, with two multiplications. A GPU has no instruction that divides.
template <class Unsigned>
class divider {
 public:
  struct result {
    Unsigned quotient;
    Unsigned remainder;
  };

  constexpr divider() : divider(1) {}
  constexpr explicit divider(Unsigned divisor)
      : divisor_(divisor), reciprocal_(std::numeric_limits<Unsigned>::max() / divisor) {}

  HEDDLE_HOST_DEVICE constexpr Unsigned divisor() const { return divisor_; }

  HEDDLE_HOST_DEVICE constexpr result operator()(Unsigned dividend) const {
    const Unsigned estimate = multiply_high(dividend, reciprocal_);  // at most one too small
    const Unsigned rest = dividend - estimate * divisor_;
    return rest < divisor_ ? result{estimate, rest} : result{estimate + 1, rest - divisor_};
  }

 private:
  Unsigned divisor_;
  Unsigned reciprocal_;
};

}  // namespace heddle::detail
