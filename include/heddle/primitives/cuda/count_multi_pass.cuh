// Each pass over the input keeps one slice of the bins in shared memory, as 32-bit counters. Passes run side by side, a
// row of the grid each, so that all but one find the input in L2.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle {
namespace detail {

class wide_counters {
 public:
  struct plan {
    bin_slice bins;  ///< Of the whole launch.
    std::uint32_t bins_per_pass;
  };

  __device__ wide_counters(std::uint32_t* shared, const plan& launch) : words_(shared) {
    const std::uint32_t offset = blockIdx.y * launch.bins_per_pass;
    slice_ = {launch.bins.first + offset, min(launch.bins_per_pass, launch.bins.size - offset)};
    clear_shared(words_, wide_layout::words(slice_));
  }

  /// An add of 1 whose result is unused compiles to ATOMS.POPC.INC, which merges equal keys: skew costs nothing.
  template <int Items>
  __device__ void add(const std::uint32_t (&keys)[Items]) {
#pragma unroll
    for (const std::uint32_t key : keys) atomicAdd(words_ + slice_.slot_of(key, lane_index()), 1);
  }

  __device__ void merge_into(count_span counts) const {
#pragma unroll 4
    for (std::uint32_t offset = threadIdx.x; offset < slice_.size; offset += count_tuning::block_threads) {
      const std::uint32_t count = words_[bin_slice::padded(offset)];
      if (count != 0) atomic_add(counts, slice_.first + offset, count);
    }
  }

 private:
  std::uint32_t* words_;
  bin_slice slice_{};
};

/// More passes give a block more samples to read but fewer bins to merge. On small inputs that is the better trade.
inline std::size_t balanced_passes(std::size_t samples, std::size_t bins, std::size_t blocks) {
  constexpr double bin_cost_in_samples = 2;
  const double passes =
      std::sqrt(bin_cost_in_samples * static_cast<double>(bins * blocks) / static_cast<double>(samples + 1));
  return std::clamp<std::size_t>(static_cast<std::size_t>(passes), 1, blocks);
}

}  // namespace detail

template <class Samples, class Key>
void count_multi_pass(const cuda_executor& exec, const Samples& samples, Key key, count_span counts) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts)) return;
  const std::size_t blocks = exec.multiprocessors();
  const std::size_t passes =
      std::max(passes_needed(count_strategy::multi_pass, counts.size(), wide_layout::capacity(exec.shared_memory())),
               balanced_passes(samples.size, counts.size(), blocks));
  const auto bins_per_pass = static_cast<std::uint32_t>(ceil_div(counts.size(), passes));
  const std::size_t shared_bytes = wide_layout::words({0, bins_per_pass}) * sizeof(std::uint32_t);

  // A cooperative launch holds a block per multiprocessor, so more passes than that take several launches.
  for (std::size_t first = 0; first < counts.size(); first += blocks * bins_per_pass) {
    const bin_slice bins{static_cast<std::uint32_t>(first),
                         static_cast<std::uint32_t>(std::min(blocks * bins_per_pass, counts.size() - first))};
    const unsigned rows = ceil_div(bins.size, bins_per_pass);
    index_range to_clear{bins.first, bins.size};
    for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
      const auto shares = std::clamp<std::size_t>(tiles_of(chunk, count_tuning::block_threads), 1, blocks / rows);
      exec.launch(count_in_shared_memory<wide_counters, Samples, Key>,
                  {dim3(static_cast<unsigned>(shares), rows), count_tuning::block_threads, shared_bytes, true}, chunk,
                  key, wide_counters::plan{bins, bins_per_pass}, counts, std::exchange(to_clear, {}));
    });
  }
}

}  // namespace heddle
