#include "histogram/axis_rule.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace heddle::detail {
namespace {

/// A fit to more values than this is not checked one by one, which would take longer than a launch.
constexpr std::int64_t most_checked = 256;

}  // namespace

std::optional<linear_bins> linear_bins::fit(const axis& bins, element_type type) {
  if (!type.is_integer() || type.bytes > sizeof(std::uint32_t) || !regular_bins::serves(bins)) return {};
  const double type_size = std::ldexp(1, static_cast<int>(8 * type.bytes));
  const double type_least = type.kind == number_kind::signed_integer ? -type_size / 2 : 0;
  const double type_most = type_least + type_size - 1;
  const double least = std::max(std::ceil(bins.low()), type_least);
  const double most = std::min(std::floor(bins.high()), type_most);
  if (least > most) return {};

  const auto first = static_cast<std::int64_t>(least);
  const auto values = static_cast<std::int64_t>(most - least) + 1;
  const auto with_line = [&](double factor, double at_first, int shift) {
    const auto wrapped = [](double whole) { return static_cast<std::uint32_t>(static_cast<std::int64_t>(whole)); };
    return linear_bins{wrapped(least),
                       wrapped(most - least),
                       wrapped(type_most - least),
                       wrapped(factor),
                       wrapped(at_first) - wrapped(least) * wrapped(factor),
                       static_cast<std::uint32_t>(shift),
                       least == type_least && most == type_most};
  };

  // Bins whose width is a power of two, from a multiple of one half, have exact edges.
  const double step = regular_edges::of(bins).step;
  const int step_bits = std::ilogb(step);
  if (step == std::ldexp(1, step_bits) && step_bits >= 0 && step_bits < 32 && std::fmod(bins.low(), 0.5) == 0 &&
      most - bins.low() < 0x1p32) {
    return with_line(1, std::floor(least - bins.low()), step_bits);
  }

  const int shift = 31 - static_cast<int>(std::bit_width(bins.bins()));
  const double slope = std::ldexp(1 / step, shift);
  if (values > most_checked || slope >= 0x1p32) return {};
  const linear_bins line = with_line(std::ceil(slope), std::ceil((least - bins.low()) * slope), shift);
  const regular_bins exact(bins);
  for (std::int64_t value = first; value < first + values; ++value) {
    const std::size_t bin = std::min<std::size_t>(line.bin_inside(static_cast<std::uint32_t>(value)), bins.bins() - 1);
    if (bin != exact(static_cast<double>(value))) return {};
  }
  return line;
}

}  // namespace heddle::detail
