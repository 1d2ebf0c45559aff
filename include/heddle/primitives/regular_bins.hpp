// Equal bins with NumPy's edges, as a key functor or a part of one.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <heddle/axis.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle {
namespace detail {

/// The edges of `numpy.linspace`, but for the last, which NumPy sets to the top of the range.
struct regular_edges {
  double low = 0;
  double step = 0;

  static regular_edges of(const axis& bins) {
    return {bins.low(), (bins.high() - bins.low()) / static_cast<double>(bins.bins())};
  }

  HEDDLE_HOST_DEVICE double operator()(double index) const { return rounded_product(index, step) + low; }
};

}  // namespace detail

/// Finds the edge nearest to a sample, and compares the two. So rounding in the estimate never decides a bin.
class regular_bins {
 public:
  regular_bins() = default;

  /// Ignores flow bins.
  explicit regular_bins(const axis& bins)
      : edge_(detail::regular_edges::of(bins)),
        high_(bins.high()),
        scale_(1 / edge_.step),
        last_(static_cast<double>(bins.bins() - 1)) {
    if (!serves(bins)) throw argument_error("regular_bins needs equal bins that are each at least 8 ulps wide");
  }

  /// In narrower bins, an edge can be so far from its ideal place that the estimate names another.
  static bool serves(const axis& bins) {
    const double step = detail::regular_edges::of(bins).step;
    return bins.edges() == nullptr && std::isnormal(step) &&
           step >= 0x1p-49 * std::max(std::abs(bins.low()), std::abs(bins.high()));
  }

  /// `no_bin` outside the range, and for NaN.
  HEDDLE_HOST_DEVICE std::uint32_t operator()(double x) const {
    return x >= edge_.low && x <= high_ ? static_cast<std::uint32_t>(bin_inside(x)) : no_bin;
  }

  /// Only the low 32 bits count, and they mean nothing outside the range. The result is as wide as a double, so that a
  /// vectorised caller need not narrow it at once.
  HEDDLE_HOST_DEVICE std::uint64_t bin_inside(double x) const {
    // Adding this rounds to a whole number, and leaves it in the low bits. Conversions are slower.
    constexpr double rounder = 0x1.8p52;
    const double shifted = (x - edge_.low) * scale_ + rounder;
    const double nearest = shifted - rounder;
    const std::uint64_t is_before = std::uint64_t{x < edge_(nearest)} | std::uint64_t{nearest > last_};
    return detail::bits_as<std::uint64_t>(shifted) - is_before;
  }

 private:
  detail::regular_edges edge_;
  double high_ = 0;
  double scale_ = 0;
  double last_ = 0;
};

}  // namespace heddle
