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
  team_size_scope(const cpu_executor& exec, std::size_t items) {
    omp_set_num_threads(exec.threads_for(items) == 1 ? 1 : static_cast<int>(exec.threads()));
  }
  team_size_scope(const team_size_scope&) = delete;
  team_size_scope& operator=(const team_size_scope&) = delete;
  ~team_size_scope() { omp_set_num_threads(previous_); }

 private:
  int previous_ = omp_get_max_threads();
};

}  // namespace

template <class Key>
void sort_keys(const cpu_executor& exec, span<Key> keys) {
  const team_size_scope team(exec, keys.size());
  thrust::sort(thrust::omp::par, keys.data(), keys.data() + keys.size());
}

template <class Key, class Payload>
void sort_by_key(const cpu_executor& exec, span<Key> keys, span<Payload> payloads) {
  const team_size_scope team(exec, keys.size());
  thrust::stable_sort_by_key(thrust::omp::par, keys.data(), keys.data() + keys.size(), payloads.data());
}

template void sort_by_key(const cpu_executor&, span<std::uint32_t>, span<std::uint32_t>);
template void sort_by_key(const cpu_executor&, span<std::uint32_t>, span<std::uint64_t>);
template void sort_by_key(const cpu_executor&, span<std::uint64_t>, span<std::uint64_t>);
template void sort_keys(const cpu_executor&, span<std::uint16_t>);
template void sort_keys(const cpu_executor&, span<std::uint32_t>);

}  // namespace heddle::detail
