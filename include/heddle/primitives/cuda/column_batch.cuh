// A thread's consecutive items of one column, held in registers.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <cuda/std/iterator>

namespace heddle::detail {

/// Items past the end repeat the last one. Without a branch per item, all the loads are in flight together.
template <class Iterator, class T, int Items>
__device__ __forceinline__ void load_clamped(Iterator column, std::uint32_t first, std::uint32_t size,
                                             T (&items)[Items]) {
#pragma unroll
  for (int i = 0; i < Items; ++i) items[i] = column[min(first + i, size - 1)];
}

template <class Iterator, int Items>
class column_batch {
 public:
  /// Starts to load `column[first]` onwards, of the `size` items that the column has.
  __device__ void load(Iterator column, std::uint32_t first, std::uint32_t size) {
    load_clamped(column, first, size, items_);
  }

  /// Call between `load` and the first use.
  __device__ void finish() {}

  __device__ auto operator[](int i) const { return items_[i]; }

 private:
  cuda::std::iter_value_t<Iterator> items_[Items];
};

/// Numbers in memory are loaded as vectors, and narrow ones stay packed until they are used.
template <class T, int Items>
  requires std::is_arithmetic_v<T> && (Items * sizeof(T) % sizeof(std::uint32_t) == 0)
class column_batch<const T*, Items> {
 public:
  __device__ void load(const T* column, std::uint32_t first, std::uint32_t size) {
    skew_bits_ = 0;
    if (reinterpret_cast<std::uintptr_t>(column) % sizeof(vector) == 0 && first + Items <= size) [[likely]] {
      load_vectors(column + first);
    } else if (per_word > 1 && first >= per_word && first + Items + per_word <= size) {
      load_covering_words(column + first);
    } else {
      T items[Items];
      load_clamped(column, first, size, items);
      memcpy(words_, items, bytes);
    }
  }

  // Shifting waits for the load, so it is left until the items are needed.
  __device__ void finish() {
    if (per_word > 1 && skew_bits_ != 0) [[unlikely]] {
#pragma unroll
      for (int i = 0; i < word_count; ++i) words_[i] = __funnelshift_r(words_[i], words_[i + 1], skew_bits_);
    }
  }

  __device__ T operator[](int i) const {
    T item;
    if constexpr (per_word > 1) {
      // One PRMT that fills with zeros, where the compiler would shift and mask.
      const std::uint32_t selector = sizeof(T) == 1 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22;
      const std::uint32_t bits = __byte_perm(words_[i / per_word], 0, selector);
      __builtin_assume(bits < 1U << 8 * sizeof(T));
      item = static_cast<T>(bits);
    } else {
      memcpy(&item, &words_[i * sizeof(T) / sizeof(std::uint32_t)], sizeof(T));
    }
    return item;
  }

 private:
  static constexpr int per_word = sizeof(std::uint32_t) / sizeof(T);
  static constexpr unsigned bytes = Items * sizeof(T);
  static constexpr int word_count = bytes / sizeof(std::uint32_t);
  using vector = std::conditional_t<word_count == 1, std::uint32_t, std::conditional_t<word_count == 2, uint2, uint4>>;

  __device__ void load_vectors(const T* items) {
    vector vectors[bytes / sizeof(vector)];
#pragma unroll
    for (unsigned i = 0; i < bytes / sizeof(vector); ++i) {
      vectors[i] = __ldcs(reinterpret_cast<const vector*>(items) + i);  // streamed, to leave L2 to the counters
    }
    memcpy(words_, vectors, bytes);
  }

  // Reads the aligned words that cover the items; the caller has checked that they lie inside the column.
  __device__ void load_covering_words(const T* items) {
    const auto skew = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(items) % sizeof(std::uint32_t));
    const auto* aligned = reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(items) - skew);
#pragma unroll
    for (int i = 0; i <= word_count; ++i) words_[i] = __ldg(aligned + i);
    skew_bits_ = 8 * skew;
  }

  std::uint32_t words_[word_count + 1];
  std::uint32_t skew_bits_;
};

}  // namespace heddle::detail
