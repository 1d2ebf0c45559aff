#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/count_span.hpp>

namespace heddle::detail {

/// Adds to a bin in global memory, modulo the counter's width.
__device__ __forceinline__ void atomic_add(count_span counts, std::uint32_t bin, std::uint64_t amount) {
  counts.visit([&]<class Count>(Count* bins) {
    // atomicAdd, unlike atomic_ref, compiles to a reduction that the thread does not wait for.
    using native = std::conditional_t<sizeof(Count) == sizeof(unsigned), unsigned, unsigned long long>;
    atomicAdd(reinterpret_cast<native*>(bins + bin), static_cast<native>(amount));
  });
}

}  // namespace heddle::detail
