// Derives the number of dropped samples from the finished counts.
#include <atomic>
#include <cstdint>
#include <numeric>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/executor.hpp>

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

}  // namespace

void store_dropped(const context& ctx, std::size_t samples, count_span counts, std::uint64_t* dropped) {
  with_executor(ctx, [&](const auto& exec) {
    counts.visit(
        [&]<class Count>(Count* bins) { subtract_counts(exec, samples, span<Count>(bins, counts.size()), dropped); });
  });
}

}  // namespace heddle::detail
