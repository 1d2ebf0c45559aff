#include <numeric>

#include "primitives/prefix_sum.hpp"

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#endif

namespace heddle::detail {
namespace {

void scan_on(const cpu_executor&, span<std::int64_t> values) {
  std::exclusive_scan(values.begin(), values.end(), values.begin(), std::int64_t{0});
}

#ifdef __CUDACC__
void scan_on(const cuda_executor& exec, span<std::int64_t> values) {
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), values.size(), exec.stream());
  });
}
#endif

}  // namespace

void exclusive_sum_in_place(const context& ctx, span<std::int64_t> values) {
  with_executor(ctx, [&](const auto& exec) { scan_on(exec, values); });
}

}  // namespace heddle::detail
