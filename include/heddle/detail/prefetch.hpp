#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail {

/// Asks the CPU for the `bytes` that start `distance` past `here`. They need not exist.
inline void prefetch(const void* here, std::size_t distance, std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(here) + distance;
  for (std::size_t offset = 0; offset < bytes; offset += cache_line) {
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + offset));  // NOLINT(performance-no-int-to-ptr)
  }
}

}  // namespace heddle::detail
