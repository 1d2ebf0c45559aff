// Tiles of samples that a warp's lanes take in turn, so that any column is read coalesced, whatever its alignment.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <cuda/std/iterator>
#include <cuda/std/tuple>

#include <heddle/detail/load.hpp>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

/// Deals out a tile of one column. Items past the end repeat the last.
///
/// A column that is quicker to read in order specialises this with `reads_in_order`. Tiles are consecutive after a
/// `seek`.
template <class Iterator, int Items>
struct tile_reader {
  static constexpr bool reads_in_order = false;

  __device__ void seek(const Iterator&, std::size_t /*first*/) {}

  __device__ __forceinline__ void read(const Iterator& column, const tile_request& request) {
    if constexpr (batched_column<Iterator>) {
      column.template read<warp_size>(request, items);
    } else {
      const Iterator tile = column + static_cast<std::ptrdiff_t>(request.first);
#pragma unroll
      for (int i = 0; i < Items; ++i)
        items[i] = load<true>(tile, min(i * warp_size + request.offset, request.last_offset));
    }
  }

  cuda::std::iter_value_t<Iterator> items[Items];
};

/// A warp's current tile of every column.
template <int Items, class... Iterators>
class tile_stream {
 public:
  static constexpr std::size_t size = std::size_t{warp_size} * Items;
  static constexpr bool reads_in_order = (tile_reader<Iterators, Items>::reads_in_order || ...);

  /// Reads from `first`, but not from `end` on. `seek` says that the last tile did not end at `first`.
  __device__ __forceinline__ void read(const sample_columns<Iterators...>& samples, std::size_t first, std::size_t end,
                                       bool seek = true) {
    last_offset_ = static_cast<unsigned>(min(end - first, size) - 1);
    read(samples, {first, lane_index(), last_offset_}, seek, column_indices());
  }

  /// Calls `functor` on each of this lane's samples.
  template <class Functor, class Result>
  __device__ __forceinline__ void compute(const Functor& functor, Result (&results)[Items]) const {
#pragma unroll
    for (int i = 0; i < Items; ++i) results[i] = apply(functor, i, column_indices());
  }

  /// Calls `visit(offset, columns...)` on each of this lane's samples before the end.
  template <class Visitor>
  __device__ __forceinline__ void for_each(const Visitor& visit) const {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      const unsigned offset = i * warp_size + lane_index();
      if (offset <= last_offset_) apply([&](const auto&... column) { visit(offset, column...); }, i, column_indices());
    }
  }

  /// Samples past the end get `no_bin`.
  template <class Key>
  __device__ __forceinline__ void compute_keys(const Key& key, std::uint32_t* keys) const {
#pragma unroll
    for (int i = 0; i < Items; ++i) keys[i] = narrow_key(apply(key, i, column_indices()));
    if (last_offset_ < size - 1) [[unlikely]] {
#pragma unroll
      for (int i = 0; i < Items; ++i) keys[i] = i * warp_size + lane_index() <= last_offset_ ? keys[i] : no_bin;
    }
  }

 private:
  using column_indices = std::index_sequence_for<Iterators...>;

  template <std::size_t... Column>
  __device__ __forceinline__ void read(const sample_columns<Iterators...>& samples, const tile_request& request,
                                       bool seek, std::index_sequence<Column...>) {
    // A reader that works in order waits for its loads, so the others' start first.
    (read_if<Column, !tile_reader<Iterators, Items>::reads_in_order>(samples, request), ...);
    if (seek) (cuda::std::get<Column>(readers_).seek(cuda::std::get<Column>(samples.columns), request.first), ...);
    (read_if<Column, tile_reader<Iterators, Items>::reads_in_order>(samples, request), ...);
  }

  template <std::size_t Column, bool Now>
  __device__ __forceinline__ void read_if(const sample_columns<Iterators...>& samples, const tile_request& request) {
    if constexpr (Now) cuda::std::get<Column>(readers_).read(cuda::std::get<Column>(samples.columns), request);
  }

  template <class Functor, std::size_t... Column>
  __device__ auto apply(const Functor& functor, int i, std::index_sequence<Column...>) const {
    return functor(cuda::std::get<Column>(readers_).items[i]...);
  }

  cuda::std::tuple<tile_reader<Iterators, Items>...> readers_;
  unsigned last_offset_ = 0;
};

}  // namespace heddle::detail
