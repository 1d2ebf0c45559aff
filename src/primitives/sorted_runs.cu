// The half of count_by_sort that does not depend on the caller's types.
#include <algorithm>
#include <cstdint>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/sort_pairs.hpp>

#include "primitives/cpu_sort.hpp"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#endif

namespace heddle::detail {
namespace {

template <class Key>
void sort_and_add(const cpu_executor& exec, span<Key> unsorted, count_span counts) {
  buffer<Key> spare(exec.context(), unsorted.size());
  double_buffer<Key> sorting{unsorted.data(), spare.data()};
  radix_sort(exec, unsorted.size(), bits_for(counts.size()), sorting);
  const span<const Key> keys(sorting.current, unsorted.size());
  exec.for_each_range(counts.size(), [&](index_range share) {
    const auto end = std::lower_bound(keys.begin(), keys.end(), share.last());
    for (auto run = std::lower_bound(keys.begin(), end, share.first); run != end;) {
      const std::size_t bin = *run;
      const auto next = std::lower_bound(run, end, bin + 1);
      counts.visit([&](auto* bins) { bins[bin] += next - run; });
      run = next;
    }
  });
}

#ifdef __CUDACC__
constexpr unsigned threads = 256;
constexpr unsigned bins_per_warp = warp_size - 1;  // the last lane only finds the end of the bin before it

template <class Key>
__global__ void __launch_bounds__(threads) add_runs_kernel(const Key* sorted, std::uint32_t size, count_span counts) {
  const unsigned lane = lane_index();
  const std::uint32_t bin = (blockIdx.x * threads + threadIdx.x) / warp_size * bins_per_warp + lane;
  const auto start = static_cast<std::uint32_t>(thrust::lower_bound(thrust::seq, sorted, sorted + size, bin) - sorted);
  const std::uint32_t length = __shfl_down_sync(all_lanes, start, 1) - start;
  if (length != 0) counts.visit([&](auto* bins) { bins[bin] += length; });
}

/// With more bins than keys, the first key of each run finds its end.
template <class Key>
struct add_run_from {
  const Key* sorted;
  std::uint32_t size;
  count_span counts;

  __device__ void operator()(std::size_t i) const {
    if (i > 0 && sorted[i] == sorted[i - 1]) return;
    counts.visit([&](auto* bins) { bins[sorted[i]] += end_of_run(sorted, size, i) - i; });
  }
};

template <class Key>
void sort_and_add(const cuda_executor& exec, span<Key> keys, count_span counts) {
  const auto size = static_cast<std::uint32_t>(keys.size());
  const int key_bits = bits_for(counts.size());
  buffer<Key> spare(exec.context(), size);
  cub::DoubleBuffer<Key> sorting(keys.data(), spare.data());
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, sorting, size, 0, key_bits, exec.stream());
  });

  if (size < counts.size()) {
    for_each_index(exec, size, add_run_from<Key>{sorting.Current(), size, counts});
    return;
  }
  const auto blocks = ceil_div(static_cast<unsigned>(counts.size()), threads / warp_size * bins_per_warp);
  exec.launch(add_runs_kernel<Key>, {blocks, threads}, sorting.Current(), size, counts);
}
#endif

}  // namespace

void add_sorted_runs(const context& ctx, span<std::uint16_t> keys, count_span counts) {
  with_executor(ctx, [&](const auto& exec) { sort_and_add(exec, keys, counts); });
}

void add_sorted_runs(const context& ctx, span<std::uint32_t> keys, count_span counts) {
  with_executor(ctx, [&](const auto& exec) { sort_and_add(exec, keys, counts); });
}

}  // namespace heddle::detail
