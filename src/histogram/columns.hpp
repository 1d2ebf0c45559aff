// A histogram's keys and weights, as columns for the counting and scatter primitives.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/histogram.hpp>

#include "histogram/axis_rule.hpp"
#include "histogram/tile_window.hpp"

namespace heddle::detail {

/// Makes a `batched_column` of anything that can compute a `tile_window` of items.
template <class Source>
struct window_column {
  using value_type = typename Source::value_type;
  static constexpr bool is_batched = true;

  Source source;
  sample_shape shape;
  std::size_t origin = 0;

  window_column operator+(std::ptrdiff_t offset) const { return {source, shape, origin + offset}; }

  template <int Stride, int Items>
  HEDDLE_INLINE void read(tile_request request, value_type (&items)[Items]) const {
    request.first += origin;
    source.compute(tile_window<Stride, Items>(shape, request), items);
  }
};

/// A sample's place in the output. A mask is one more axis, whose only bin holds every byte but 0.
struct key_source {
  using value_type = std::uint32_t;

  axis_rule axes[max_dimensions + 1];
  int rank;
  std::uint32_t image_bins;  ///< 0 if every image goes to one histogram.
  bool counts_misses;        ///< Keys from 1 to `max_dimensions` become 0, and all others are dropped.

  template <int Stride, int Items>
  HEDDLE_INLINE void compute(const tile_window<Stride, Items>& tile, std::uint32_t (&keys)[Items]) const {
    tile.scaled_images(image_bins, keys);
    HEDDLE_NO_UNROLL
    for (int i = 0; i < rank; ++i) axes[i].add_terms(tile, keys);
    if (!counts_misses) return;
    HEDDLE_UNROLL
    for (std::uint32_t& key : keys) key = (key - 1) / max_dimensions;
  }
};

struct weight_source {
  using value_type = double;

  strided_array weights;

  template <int Stride, int Items>
  HEDDLE_INLINE void compute(const tile_window<Stride, Items>& tile, double (&items)[Items]) const {
    const auto copy = [&](auto value_of) {
      HEDDLE_UNROLL
      for (int i = 0; i < Items; ++i) items[i] = value_of(i);
    };
    if (weights.type.bytes == sizeof(std::uint64_t)) {
      tile.with_wide_values(weights, copy);
    } else {
      std::uint32_t bits[Items];
      tile.load(weights, bits);
      tile.with_values(weights.type, bits, copy);
    }
  }
};

using key_column = window_column<key_source>;
using weight_column = window_column<weight_source>;

struct first_column {
  template <class... Rest>
  HEDDLE_HOST_DEVICE std::uint32_t operator()(std::uint32_t key, Rest...) const {
    return key;
  }
};

}  // namespace heddle::detail
