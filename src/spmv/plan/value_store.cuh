// A plan's values, as the kernel reads them: themselves, or bytes that index a table in shared memory.
#pragma once

#include <cstdint>
#include <type_traits>

namespace heddle::detail {

inline constexpr unsigned value_table_capacity = 256;

template <class T, bool Coded>
struct value_store {
  using value_type = T;
  using stored_type = std::conditional_t<Coded, std::uint8_t, T>;

  const stored_type* slots;
  const T* table;

  __device__ T decode(stored_type stored) const {
    if constexpr (Coded) {
      return table[stored];
    } else {
      return stored;
    }
  }
};

}  // namespace heddle::detail
