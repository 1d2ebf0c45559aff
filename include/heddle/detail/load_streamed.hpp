#pragma once

#include <type_traits>

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// Reads an item that is needed once, so that on a GPU it does not push other data out of the caches.
template <class Iterator, class Index>
HEDDLE_HOST_DEVICE auto load_streamed(const Iterator& items, Index index) {
#if defined(__CUDA_ARCH__)
  if constexpr (std::is_pointer_v<Iterator> && std::is_arithmetic_v<std::remove_pointer_t<Iterator>> &&
                sizeof(items[index]) >= sizeof(float)) {
    return __ldcs(items + index);
  } else
#endif
  {
    return items[index];
  }
}

}  // namespace heddle::detail
