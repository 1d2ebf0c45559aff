// Each pass over the input keeps one slice of the bins in shared memory. Passes run side by side, a row of the grid
// each, so that all but one find the input in L2. A pass reads only the groups that its slice belongs to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/count_in_shared_memory.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/wide_counters.cuh>
#include <heddle/primitives/shared_layout.hpp>

namespace heddle {
namespace detail {

/// The grid's x is the share, y the pass and z the bundle: see `pass_grid`.
class pass_counters : public wide_counters {
 public:
  struct plan {
    bin_slice bins;  ///< Of the whole launch.
    std::uint32_t bundle_bins;
    std::uint32_t pass_bins;
    std::int64_t first_sample;  ///< Of the first bundle. It is negative if that began in an earlier chunk.
    std::int64_t bundle_samples;
    bool overwrite;  ///< Needs a grid that is one share wide.

    __device__ index_range share_of(std::size_t samples) const {
      const auto start_of = [&](unsigned bundle) {
        return min(static_cast<std::size_t>(max(first_sample + bundle * bundle_samples, std::int64_t{0})), samples);
      };
      return {start_of(blockIdx.z), start_of(blockIdx.z + 1) - start_of(blockIdx.z)};
    }

    __device__ bin_slice slice() const {
      const std::uint32_t end = min((blockIdx.z + 1) * bundle_bins, bins.size);
      const std::uint32_t first = blockIdx.z * bundle_bins + blockIdx.y * pass_bins;
      return {bins.first + first, min(pass_bins, end - first)};
    }
  };

  __device__ pass_counters(std::uint32_t* shared, const plan& launch)
      : wide_counters(shared, launch.slice()), overwrite_(launch.overwrite) {}

  __device__ void merge_into(count_span counts) const {
    if (overwrite_) {
      store_to(counts);
    } else {
      add_atomically_to(counts);
    }
  }

 private:
  bool overwrite_;
};

}  // namespace detail

template <class Samples, class Key>
void count_multi_pass(const cuda_executor& exec, const Samples& samples, Key key, count_span counts,
                      count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  const pass_grid grid =
      plan_passes(samples.size, counts.size(), mode.groups, exec.multiprocessors(),
                  wide_layout::capacity(exec.shared_memory()), count_tuning::block_threads * batch_size_of<Samples>);
  const auto bundle_bins = static_cast<std::uint32_t>(counts.size() / mode.groups * grid.bundle_groups);
  const auto pass_bins = static_cast<std::uint32_t>(ceil_div(bundle_bins, grid.passes));
  const auto bundle_samples = static_cast<std::int64_t>(samples.size / mode.groups * grid.bundle_groups);
  const std::size_t shared_bytes = wide_layout::words({0, pass_bins}) * sizeof(std::uint32_t);

  // A block that has a slice to itself overwrites it. Otherwise the launch clears the counts, if its blocks all fit.
  const bool owns_slice = grid.shares == 1;
  const bool is_resident = grid.shares * grid.passes * grid.bundles <= exec.multiprocessors();
  if (!owns_slice && !is_resident) clear_unless_accumulating(exec.context(), counts, mode);

  constexpr std::size_t max_grid_depth = 65'535;
  for (std::size_t bundle = 0; bundle < grid.bundles; bundle += max_grid_depth) {
    const dim3 blocks(grid.shares, ceil_div(bundle_bins, pass_bins), std::min(grid.bundles - bundle, max_grid_depth));
    const auto first_bin = static_cast<std::uint32_t>(bundle * bundle_bins);
    const bin_slice bins{first_bin, static_cast<std::uint32_t>(counts.size()) - first_bin};
    pass_counters::plan plan{bins,           bundle_bins,
                             pass_bins,      static_cast<std::int64_t>(bundle) * bundle_samples,
                             bundle_samples, owns_slice && !mode.accumulate};
    index_range to_clear{0, !owns_slice && is_resident && !mode.accumulate ? counts.size() : 0};
    for_each_chunk(samples, count_tuning::chunk, [&](const Samples& chunk) {
      exec.launch(count_in_shared_memory<pass_counters, Samples, Key>,
                  {blocks, count_tuning::block_threads, shared_bytes, to_clear.size != 0}, chunk, key, plan, counts,
                  to_clear);
      plan.first_sample -= static_cast<std::int64_t>(chunk.size);
      plan.overwrite = false;
      to_clear = {};
    });
  }
}

}  // namespace heddle
