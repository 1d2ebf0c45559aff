// Words of shared memory by their 32-bit address. Arithmetic on these, not on indices, saves instructions per key.
//
// The accesses are PTX because nvcc 13.0 can loop for ever on pointers that __cvta_shared_to_generic has made.
#pragma once

#include <cstdint>

namespace heddle::detail {

using shared_address = std::uint32_t;

__device__ __forceinline__ shared_address address_in_shared(const void* pointer) {
  return static_cast<shared_address>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ std::uint32_t shared_load(shared_address word) {
  std::uint32_t value = 0;
  asm volatile("ld.volatile.shared.u32 %0, [%1];" : "=r"(value) : "r"(word) : "memory");
  return value;
}

__device__ __forceinline__ void shared_store(shared_address word, std::uint32_t value) {
  asm volatile("st.shared.u32 [%0], %1;" : : "r"(word), "r"(value) : "memory");
}

__device__ __forceinline__ std::uint32_t shared_fetch_add(shared_address word, std::uint32_t amount) {
  std::uint32_t before = 0;
  asm volatile("atom.shared.add.u32 %0, [%1], %2;" : "=r"(before) : "r"(word), "r"(amount) : "memory");
  return before;
}

__device__ __forceinline__ std::uint32_t shared_fetch_and(shared_address word, std::uint32_t mask) {
  std::uint32_t before = 0;
  asm volatile("atom.shared.and.b32 %0, [%1], %2;" : "=r"(before) : "r"(word), "r"(mask) : "memory");
  return before;
}

__device__ __forceinline__ void shared_replace_if(shared_address word, std::uint32_t expected, std::uint32_t value) {
  asm volatile("atom.shared.cas.b32 _, [%0], %1, %2;" : : "r"(word), "r"(expected), "r"(value) : "memory");
}

}  // namespace heddle::detail
