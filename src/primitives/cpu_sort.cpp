#include "primitives/cpu_sort.hpp"

#include <cstdint>

#include <omp.h>
#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>

namespace heddle::detail {
namespace {

/// Thrust takes its team size from the calling thread's OpenMP setting.
class team_size_scope {
 public:
  explicit team_size_scope(std::size_t threads) { omp_set_num_threads(static_cast<int>(threads)); }
  team_size_scope(const team_size_scope&) = delete;
  team_size_scope& operator=(const team_size_scope&) = delete;
  ~team_size_scope() { omp_set_num_threads(previous_); }

 private:
  int previous_ = omp_get_max_threads();
};

}  // namespace

template <class Key>
void sort_keys(const cpu_executor& exec, span<Key> keys) {
  const team_size_scope team(exec.threads_for(keys.size()) == 1 ? 1 : exec.threads());
  thrust::sort(thrust::omp::par, keys.data(), keys.data() + keys.size());
}

template void sort_keys(const cpu_executor&, span<std::uint16_t>);
template void sort_keys(const cpu_executor&, span<std::uint32_t>);

}  // namespace heddle::detail
