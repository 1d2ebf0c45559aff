#pragma once

#include <type_traits>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

/// Reads an item. On a GPU, a `Streamed` one is taken to be needed once, and does not push other data out of the
/// caches.
HEDDLE_CALLS_EITHER_SIDE
template <bool Streamed, class Iterator, class Index>
HEDDLE_HOST_DEVICE auto load(const Iterator& items, Index index) {
#if defined(__CUDA_ARCH__)
  using item = std::remove_cvref_t<decltype(items[index])>;
  if constexpr (Streamed && std::is_pointer_v<Iterator> && std::is_trivially_copyable_v<item> &&
                std::is_default_constructible_v<item> && alignof(item) == sizeof(item) && sizeof(item) >= 4 &&
                sizeof(item) <= 16) {
    using word = std::conditional_t<sizeof(item) == 4, int, std::conditional_t<sizeof(item) == 8, int2, int4>>;
    return bits_as<item>(__ldcs(reinterpret_cast<const word*>(items + index)));
  } else
#endif
  {
    return items[index];
  }
}

}  // namespace heddle::detail
