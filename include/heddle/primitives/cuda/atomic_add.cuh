#pragma once

#include <cstdint>
#include <type_traits>

#include <cuda/atomic>
#include <cuda/std/functional>

#include <heddle/count_span.hpp>
#include <heddle/weighted_sum.hpp>

namespace heddle::detail {

/// Adds to a bin in global memory, modulo the counter's width.
__device__ __forceinline__ void atomic_add(count_span counts, std::uint32_t bin, std::uint64_t amount) {
  counts.visit([&]<class Count>(Count* bins) {
    // atomicAdd, unlike atomic_ref, compiles to a reduction that the thread does not wait for.
    using native = std::conditional_t<sizeof(Count) == sizeof(unsigned), unsigned, unsigned long long>;
    atomicAdd(reinterpret_cast<native*>(bins + bin), static_cast<native>(amount));
  });
}

template <class T, class Operator>
__device__ void atomic_combine(T& target, T value, const Operator& combine) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
  if constexpr (std::is_same_v<Operator, cuda::std::plus<>> && requires { atomicAdd(&target, value); }) {
    atomicAdd(&target, value);
  } else {
    const cuda::atomic_ref<T, cuda::thread_scope_device> shared(target);
    T seen = shared.load(cuda::memory_order_relaxed);
    while (!shared.compare_exchange_weak(seen, combine(seen, value), cuda::memory_order_relaxed)) {
    }
  }
}

__device__ inline void atomic_combine(weighted_sum& target, weighted_sum value, const cuda::std::plus<>&) {
  atomicAdd(&target.sum, value.sum);
  atomicAdd(&target.sum_of_squares, value.sum_of_squares);
}

}  // namespace heddle::detail
