// What a sample's bin is on one axis. Every strategy on both back ends calls this.
#pragma once

#include <cstdint>
#include <optional>

#include <heddle/axis.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/primitives/regular_bins.hpp>

#include "histogram/edge_search.hpp"
#include "histogram/tile_window.hpp"

namespace heddle::detail {

/// A regular axis on integers of up to 32 bits, where a multiplication and a shift give NumPy's bins.
struct linear_bins {
  std::uint32_t first;        ///< The bits of the least value in range. Offsets count from it, modulo 2^32.
  std::uint32_t last_offset;  ///< Of the greatest value in range.
  std::uint32_t type_top;     ///< The offset of the type's greatest value. Those past it are of values below the range.
  std::uint32_t factor;
  std::uint32_t addend;  ///< With `first` taken into account.
  std::uint32_t shift;
  bool covers_type;

  static std::optional<linear_bins> fit(const axis& bins, element_type type);

  /// The top of the range may come out as one past the last bin.
  HEDDLE_HOST_DEVICE std::uint32_t bin_inside(std::uint32_t bits) const { return (bits * factor + addend) >> shift; }
};

/// A key is the sum, over the axes, of a slot times a stride. It stops at `dropped_key`, which is past every bin.
struct axis_terms {
  static constexpr std::uint32_t dropped_key = max_bins;

  // A slot is a bin, or one of these, modulo 2^32.
  std::uint32_t below;
  std::uint32_t above;  ///< Also of NaN.
  std::uint32_t stride;
  std::uint32_t first_term;  ///< Of bin 0.

  HEDDLE_HOST_DEVICE void add(std::uint32_t& key, std::uint32_t slot) const {
    const std::uint32_t sum = key + (slot * stride + first_term);
    key = sum < dropped_key ? sum : dropped_key;
  }
};

struct axis_rule {
  enum class method : std::uint8_t { linear, regular, search };

  strided_array samples;
  method how;
  axis_terms terms;
  std::uint32_t bins;
  double low;
  double high;
  linear_bins linear;
  regular_bins regular;
  edge_search search;

  template <int Stride, int Items>
  HEDDLE_INLINE void add_terms(const tile_window<Stride, Items>& tile, std::uint32_t (&keys)[Items]) const {
    const auto add_values = [&](auto value_of) {
      how == method::regular ? add_regular(value_of, keys) : add_searched(value_of, keys);
    };
    if (samples.type.bytes == sizeof(std::uint64_t)) {
      tile.with_wide_values(samples, add_values);
      return;
    }
    std::uint32_t bits[Items];
    tile.load(samples, bits);
    if (how != method::linear) {
      tile.with_values(samples.type, bits, add_values);
    } else if (linear.covers_type) {
      add_linear<false>(bits, keys);
    } else {
      add_linear<true>(bits, keys);
    }
  }

  template <bool Checked>
  HEDDLE_INLINE std::uint32_t linear_slot(std::uint32_t bits) const {
    const std::uint32_t below = terms.below;
    const std::uint32_t above = terms.above;
    const std::uint32_t bin = linear.bin_inside(bits);
    const std::uint32_t inside = bin < bins - 1 ? bin : bins - 1;
    const std::uint32_t offset = bits - linear.first;
    const std::uint32_t outside = offset > linear.type_top ? below : above;
    return Checked && offset > linear.last_offset ? outside : inside;
  }

  /// Only the low 32 bits count.
  HEDDLE_INLINE std::uint64_t regular_slot(double x) const { return slot_of(x, regular.bin_inside(x)); }

 private:
  template <class Slot>
  HEDDLE_HOST_DEVICE Slot slot_of(double x, Slot bin_if_inside) const {
    // Read first, or the CPU's loop would have branches, and not vectorise.
    const Slot below = terms.below;
    const Slot above = terms.above;
    const Slot unless_below = x <= high ? bin_if_inside : above;
    return x < low ? below : unless_below;
  }

  template <bool Checked, int Items>
  HEDDLE_INLINE void add_linear(const std::uint32_t (&bits)[Items], std::uint32_t (&keys)[Items]) const {
    HEDDLE_UNROLL
    for (int i = 0; i < Items; ++i) terms.add(keys[i], linear_slot<Checked>(bits[i]));
  }

  template <class ValueOf, int Items>
  HEDDLE_INLINE void add_regular(ValueOf value_of, std::uint32_t (&keys)[Items]) const {
    // Two loops, so that a CPU narrows one vector rather than each comparison's.
    std::uint64_t slots[Items];
    HEDDLE_UNROLL
    for (int i = 0; i < Items; ++i) slots[i] = regular_slot(value_of(i));
    HEDDLE_UNROLL
    for (int i = 0; i < Items; ++i) terms.add(keys[i], static_cast<std::uint32_t>(slots[i]));
  }

  template <class ValueOf, int Items>
  HEDDLE_INLINE void add_searched(ValueOf value_of, std::uint32_t (&keys)[Items]) const {
    constexpr int abreast = 4;
    HEDDLE_UNROLL
    for (int first = 0; first < Items; first += abreast) {
      double x[abreast];
      std::uint32_t bin[abreast];
      HEDDLE_UNROLL
      for (int i = 0; i < abreast; ++i) x[i] = value_of(first + i);
      search.find(x, bin);
      HEDDLE_UNROLL
      for (int i = 0; i < abreast; ++i) terms.add(keys[first + i], slot_of(x[i], bin[i]));
    }
  }
};

}  // namespace heddle::detail
