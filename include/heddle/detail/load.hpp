#pragma once

#include <type_traits>

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// Reads an item. On a GPU, a `Streamed` one is taken to be needed once, and does not push other data out of the
/// caches.
HEDDLE_CALLS_EITHER_SIDE
template <bool Streamed, class Iterator, class Index>
HEDDLE_HOST_DEVICE auto load(const Iterator& items, Index index) {
#if defined(__CUDA_ARCH__)
  if constexpr (Streamed && std::is_pointer_v<Iterator> && std::is_arithmetic_v<std::remove_pointer_t<Iterator>> &&
                sizeof(items[index]) >= sizeof(float)) {
    return __ldcs(items + index);
  } else
#endif
  {
    return items[index];
  }
}

}  // namespace heddle::detail
