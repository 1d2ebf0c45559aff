// Finds a sample's bin among edges that were listed.
#pragma once

#include <cstdint>

#include <heddle/buffer.hpp>
#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// Equal cells over the edges narrow the search down to a window of bins: mostly one or two.
struct edge_search {
  const double* edges;
  std::uint32_t window;
  const std::uint32_t* window_starts = nullptr;  ///< For each cell. Null: the window is all of the bins.
  double origin = 0;
  double scale = 0;
  double last_cell = 0;

  /// It never falls as x rises, and rounds alike on every machine.
  HEDDLE_HOST_DEVICE std::uint32_t cell_of(double x) const {
    const double place = (x - origin) * scale;
    return static_cast<std::int32_t>(place > 0 ? (place < last_cell ? place : last_cell) : 0);
  }

  /// Several searches in step, so that their loads overlap. A result means nothing for a sample outside the edges.
  template <int Count>
  HEDDLE_INLINE void find(const double (&x)[Count], std::uint32_t (&bins)[Count]) const {
    HEDDLE_UNROLL
    for (int i = 0; i < Count; ++i) bins[i] = window_starts != nullptr ? window_starts[cell_of(x[i])] : 0;
    HEDDLE_NO_UNROLL
    for (std::uint32_t left = window; left > 1; left -= left / 2) {
      HEDDLE_UNROLL
      for (int i = 0; i < Count; ++i) bins[i] += (edges[bins[i] + left / 2] <= x[i] ? 1 : 0) * (left / 2);
    }
  }
};

/// What a search reads, in a context's memory.
struct stored_edges {
  stored_edges(const context& ctx, span<const double> host_edges);

  buffer<double> edges;
  buffer<std::uint32_t> window_starts;
  edge_search search;
};

}  // namespace heddle::detail
