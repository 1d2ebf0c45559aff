#include <atomic>
#include <cstdint>
#include <numeric>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/for_each.hpp>

#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#endif

namespace heddle::detail {
namespace {

template <class Count>
void subtract_counts(const cpu_executor& exec, std::uint64_t samples, span<Count> counts, std::uint64_t* dropped) {
  std::atomic<std::uint64_t> left = samples;
  exec.for_each_range(counts.size(), [&](index_range share) {
    left -= std::accumulate(counts.begin() + share.first, counts.begin() + share.last(), std::uint64_t{0});
  });
  *dropped = left;
}

#ifdef __CUDACC__
struct negate_modulo_2_64 {
  __host__ __device__ std::uint64_t operator()(std::uint64_t count) const { return -count; }
};

template <class Count>
void subtract_counts(const cuda_executor& exec, std::uint64_t samples, span<Count> counts, std::uint64_t* dropped) {
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, counts.data(), dropped, static_cast<int>(counts.size()),
                                              cuda::std::plus<>(), negate_modulo_2_64(), samples, exec.stream());
  });
}
#endif

/// Stores `start` less the sum of the counts, modulo 2^64.
void store_difference(const context& ctx, std::uint64_t start, count_span counts, std::uint64_t* result) {
  with_executor(ctx, [&](const auto& exec) {
    counts.visit(
        [&]<class Count>(Count* bins) { subtract_counts(exec, start, span<Count>(bins, counts.size()), result); });
  });
}

struct add_change {
  const std::uint64_t* before_and_after;
  std::uint64_t* total;

  HEDDLE_HOST_DEVICE void operator()(std::size_t) const { *total += before_and_after[1] - before_and_after[0]; }
};

}  // namespace

dropped_tally::dropped_tally(const context& ctx, count_span counts, const count_options& options)
    : context_(ctx),
      counts_(counts),
      dropped_(options.dropped),
      before_and_after_(ctx, options.dropped != nullptr && options.mode.accumulate ? 2 : 0) {
  if (dropped_ == nullptr) return;
  check_dropped(ctx, dropped_, bytes_of(counts));
  if (options.mode.accumulate) store_difference(ctx, 0, counts, before_and_after_.data());
}

void dropped_tally::finish(std::size_t samples) {
  if (dropped_ == nullptr) return;
  if (before_and_after_.size() == 0) {
    store_difference(context_, samples, counts_, dropped_);
    return;
  }
  store_difference(context_, samples, counts_, before_and_after_.data() + 1);
  with_executor(context_,
                [&](const auto& exec) { for_each_index(exec, 1, add_change{before_and_after_.data(), dropped_}); });
}

}  // namespace heddle::detail
