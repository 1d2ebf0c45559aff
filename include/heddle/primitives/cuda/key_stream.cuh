// The loop that every counting kernel shares: load samples, turn them into keys, hand them on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <cuda/std/tuple>

#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/column_batch.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/tile_stream.cuh>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

template <class Samples>
inline constexpr int batch_size_of =
    Samples::has_batched_column ? count_tuning::computed_batch : count_tuning::batch_size(Samples::bytes_per_sample);

/// How many steps a block of `threads` takes to go through `samples` alone.
template <class Samples>
std::size_t tiles_of(const Samples& samples, unsigned threads) {
  return ceil_div(samples.size, std::size_t{threads} * batch_size_of<Samples>);
}

/// A thread's consecutive samples, which are loaded a step before they are needed.
template <int Items, class... Iterators>
class loaded_batch {
 public:
  __device__ loaded_batch(const sample_columns<Iterators...>& samples, std::size_t origin)
      : columns_(cuda::std::apply(
            [=](const auto&... column) {
              return cuda::std::tuple<Iterators...>(column + static_cast<std::ptrdiff_t>(origin)...);
            },
            samples.columns)) {}

  __device__ void start(std::uint32_t first, std::uint32_t size) { load(first, size, column_indices()); }

  template <class Key>
  __device__ __forceinline__ void finish(const Key& key, std::uint32_t first, std::uint32_t size, std::uint32_t* keys) {
    cuda::std::apply([](auto&... column) { (column.finish(), ...); }, loaded_);
#pragma unroll
    for (int i = 0; i < Items; ++i) keys[i] = key_of(key, i, column_indices());
    if (first + Items > size) [[unlikely]] {
#pragma unroll
      for (int i = 0; i < Items; ++i) keys[i] = first + i < size ? keys[i] : no_bin;
    }
  }

 private:
  using column_indices = std::index_sequence_for<Iterators...>;

  template <std::size_t... Column>
  __device__ void load(std::uint32_t first, std::uint32_t size, std::index_sequence<Column...>) {
    (cuda::std::get<Column>(loaded_).load(cuda::std::get<Column>(columns_), first, size), ...);
  }

  template <class Key, std::size_t... Column>
  __device__ std::uint32_t key_of(const Key& key, int i, std::index_sequence<Column...>) const {
    return narrow_key(key(cuda::std::get<Column>(loaded_)[i]...));
  }

  cuda::std::tuple<Iterators...> columns_;
  cuda::std::tuple<column_batch<Iterators, Items>...> loaded_;
};

/// The same for columns that compute their items. The lanes of a warp take its samples in turn.
template <int Items, class... Iterators>
class computed_batch {
 public:
  __device__ computed_batch(const sample_columns<Iterators...>& samples, std::size_t origin)
      : samples_(samples), origin_(origin) {}

  __device__ void start(std::uint32_t /*first*/, std::uint32_t /*size*/) {}

  template <class Key>
  __device__ __forceinline__ void finish(const Key& key, std::uint32_t first, std::uint32_t size, std::uint32_t* keys) {
    tile_stream<Items, Iterators...> tile;
    tile.read(samples_, origin_ + __shfl_sync(all_lanes, first, 0), origin_ + size);
    tile.compute_keys(key, keys);
  }

 private:
  const sample_columns<Iterators...>& samples_;  // a kernel's parameter; a copy would be in local memory
  std::size_t origin_;
};

/// Strides the blocks along x over at most `count_tuning::chunk` samples. They are padded with `no_bin` to a whole
/// number of batches per warp.
template <class... Iterators>
class key_stream {
  using samples_type = sample_columns<Iterators...>;

 public:
  static constexpr int batch_size = batch_size_of<samples_type>;

  /// Starts the first loads, so that whatever the kernel does next hides their latency.
  __device__ key_stream(const sample_columns<Iterators...>& samples, index_range share)
      : batch_(samples, share.first),
        size_(static_cast<std::uint32_t>(share.size)),
        end_(round_up(size_, warp_size * batch_size)),
        next_((blockIdx.x * blockDim.x + threadIdx.x) * batch_size) {
    if (!empty()) batch_.start(next_, size_);
  }

  __device__ explicit key_stream(const sample_columns<Iterators...>& samples)
      : key_stream(samples, {0, samples.size}) {}

  /// The same for all lanes of a warp.
  __device__ bool empty() const { return next_ >= end_; }

  /// Writes this thread's next batch to `keys`.
  template <class Key>
  __device__ __forceinline__ void take(const Key& key, std::uint32_t* keys) {
    batch_.finish(key, next_, size_, keys);
    next_ += gridDim.x * blockDim.x * batch_size;
    if (!empty()) batch_.start(next_, size_);
  }

  /// Calls `visit(place, keys)` for each batch of this thread, with the whole warp present. The places of all batches
  /// are the multiples of `batch_size`.
  template <class Key, class Visitor>
  __device__ __forceinline__ void for_each_batch(const Key& key, Visitor visit) {
    while (!empty()) {
      const std::uint32_t place = next_;
      std::uint32_t keys[batch_size];
      take(key, keys);
      visit(place, keys);
    }
  }

 private:
  std::conditional_t<samples_type::has_batched_column, computed_batch<batch_size, Iterators...>,
                     loaded_batch<batch_size, Iterators...>>
      batch_;
  std::uint32_t size_;
  std::uint32_t end_;
  std::uint32_t next_;
};

}  // namespace heddle::detail
