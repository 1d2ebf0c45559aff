// What `bincount` and `histogram2d` share. They are compiled for each width of integer, which lets them load vectors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <heddle/any_span.hpp>
#include <heddle/error.hpp>
#include <heddle/histogram.hpp>

namespace heddle::detail {

/// Calls `visitor` with a zero of the unsigned type as wide as `type`. Signed samples are read as that type too, which
/// halves the number of kernels.
template <class Visitor>
void visit_as_unsigned(std::string_view argument, element_type type, Visitor visitor) {
  if (!type.is_integer()) throw argument_error(argument, " holds ", name(type), ", not integers");
  visit_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>({number_kind::unsigned_integer, type.bytes},
                                                                         visitor);
}

inline count_options unmasked(const histogram_options& options) {
  return {options.strategy, options.dropped, {options.accumulate}};
}

/// Read as unsigned, the samples that have a bin are those below this. Negative ones are never among them.
inline std::uint32_t value_limit(element_type type, std::size_t bins) {
  const std::size_t value_bits = 8 * type.bytes - (type.kind == number_kind::signed_integer ? 1 : 0);
  return static_cast<std::uint32_t>(std::min(bins, std::size_t{1} << std::min<std::size_t>(value_bits, 31)));
}

}  // namespace heddle::detail
