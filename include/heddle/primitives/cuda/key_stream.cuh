// The loop that every keyed kernel shares: load samples, turn them into keys, hand them on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <cuda/std/tuple>

#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/cuda/column_batch.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

template <class Samples>
inline constexpr int batch_size_of = count_tuning::batch_size(Samples::bytes_per_sample);

/// How many steps a block of `threads` takes to go through `samples` alone.
template <class Samples>
std::size_t tiles_of(const Samples& samples, unsigned threads) {
  return ceil_div(samples.size, std::size_t{threads} * batch_size_of<Samples>);
}

/// Strides the blocks along x over at most `count_tuning::chunk` samples, always one batch ahead of their use.
template <class... Iterators>
class key_stream {
 public:
  static constexpr int batch_size = batch_size_of<sample_columns<Iterators...>>;
  using batch = std::uint32_t[batch_size];

  /// Starts the first loads, so that whatever the kernel does next hides their latency.
  __device__ explicit key_stream(const sample_columns<Iterators...>& samples)
      : columns_(samples.columns),
        size_(static_cast<std::uint32_t>(samples.size)),
        end_(round_up(size_, warp_size * batch_size)),
        next_((blockIdx.x * blockDim.x + threadIdx.x) * batch_size) {
    if (next_ < end_) load(column_indices());
  }

  /// Calls `visit(first, keys)` for each batch of this thread, with the whole warp present. Samples are padded with
  /// `no_bin` to a whole number of batches per warp.
  template <class Key, class Visitor>
  __device__ void for_each_batch(const Key& key, Visitor visit) {
    while (next_ < end_) {
      const std::uint32_t first = next_;
      batch keys;
      cuda::std::apply([](auto&... column) { (column.finish(), ...); }, loaded_);
#pragma unroll
      for (int i = 0; i < batch_size; ++i) keys[i] = key_of(key, i, column_indices());
      if (first + batch_size > size_) [[unlikely]] {
#pragma unroll
        for (int i = 0; i < batch_size; ++i) keys[i] = first + i < size_ ? keys[i] : no_bin;
      }

      next_ += gridDim.x * blockDim.x * batch_size;
      if (next_ < end_) load(column_indices());
      visit(first, keys);
    }
  }

 private:
  using column_indices = std::index_sequence_for<Iterators...>;

  template <std::size_t... Column>
  __device__ void load(std::index_sequence<Column...>) {
    (cuda::std::get<Column>(loaded_).load(cuda::std::get<Column>(columns_), next_, size_), ...);
  }

  template <class Key, std::size_t... Column>
  __device__ std::uint32_t key_of(const Key& key, int i, std::index_sequence<Column...>) const {
    return narrow_key(key(cuda::std::get<Column>(loaded_)[i]...));
  }

  cuda::std::tuple<Iterators...> columns_;
  cuda::std::tuple<column_batch<Iterators, batch_size>...> loaded_;
  std::uint32_t size_;
  std::uint32_t end_;
  std::uint32_t next_;
};

}  // namespace heddle::detail
