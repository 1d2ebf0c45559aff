#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace heddle::detail {

/// Consecutive items that a lane reads once, with as few loads as can be. Narrow ones stay packed until they are used.
template <class T, int Count>
struct lane_items {
  static constexpr int word_count = Count * sizeof(T) / sizeof(std::uint32_t);
  using vector = std::conditional_t<word_count == 1, std::uint32_t, std::conditional_t<word_count == 2, uint2, uint4>>;

  std::uint32_t words[word_count];

  static constexpr unsigned vectors = sizeof(words) / sizeof(vector);

  /// `first` is aligned for a `vector`.
  __device__ void load(const T* first) {
    if constexpr (vectors == 1) {
      load_strided(reinterpret_cast<const vector*>(first), 0);
    } else {
      // A warp's loads each take part of the same lines, so those have to stay in L1.
      vector loaded[vectors];
#pragma unroll
      for (unsigned i = 0; i < vectors; ++i) loaded[i] = __ldg(reinterpret_cast<const vector*>(first) + i);
      memcpy(words, loaded, sizeof(words));
    }
  }

  /// Takes vectors that are `stride` apart. They are streamed, to leave the caches to what is used again.
  __device__ void load_strided(const vector* first, std::size_t stride) {
    vector loaded[vectors];
#pragma unroll
    for (unsigned i = 0; i < vectors; ++i) loaded[i] = __ldcs(first + i * stride);
    memcpy(words, loaded, sizeof(words));
  }

  __device__ T operator[](int i) const {
    T item;
    if constexpr (sizeof(T) < sizeof(std::uint32_t)) {
      // One PRMT that fills with zeros, where the compiler would shift and mask.
      const std::uint32_t selector = sizeof(T) == 1 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22;
      const std::uint32_t bits = __byte_perm(words[i * sizeof(T) / sizeof(std::uint32_t)], 0, selector);
      __builtin_assume(bits < 1U << 8 * sizeof(T));
      item = static_cast<T>(bits);
    } else {
      memcpy(&item, &words[i * sizeof(T) / sizeof(std::uint32_t)], sizeof(T));
    }
    return item;
  }
};

}  // namespace heddle::detail
