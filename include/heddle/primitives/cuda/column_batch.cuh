// A thread's consecutive items of one column, held in registers.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include <cuda/std/iterator>

#include <heddle/primitives/cuda/lane_items.cuh>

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

/// Numbers in memory are loaded as vectors where they are aligned, and narrow ones as whole words where they are not.
template <class T, int Items>
  requires std::is_arithmetic_v<T> && (Items * sizeof(T) % sizeof(std::uint32_t) == 0)
class column_batch<const T*, Items> {
 public:
  __device__ void load(const T* column, std::uint32_t first, std::uint32_t size) {
    skew_bits_ = 0;
    if (reinterpret_cast<std::uintptr_t>(column) % sizeof(typename items_type::vector) == 0 && first + Items <= size)
        [[likely]] {
      items_.load(column + first);
    } else if (per_word > 1 && first >= per_word && first + Items + per_word <= size) {
      load_covering_words(column + first);
    } else {
      T items[Items];
      load_clamped(column, first, size, items);
      memcpy(items_.words, items, sizeof(items));
    }
  }

  // Shifting waits for the load, so it is left until the items are needed.
  __device__ void finish() {
    if (per_word > 1 && skew_bits_ != 0) [[unlikely]] {
#pragma unroll
      for (int i = 0; i < word_count; ++i) {
        items_.words[i] =
            __funnelshift_r(items_.words[i], i + 1 < word_count ? items_.words[i + 1] : last_word_, skew_bits_);
      }
    }
  }

  __device__ T operator[](int i) const { return items_[i]; }

 private:
  using items_type = lane_items<T, Items>;
  static constexpr int per_word = 4 / sizeof(T);
  static constexpr int word_count = items_type::word_count;

  // The caller has checked that these aligned words lie inside the column.
  __device__ void load_covering_words(const T* items) {
    const auto skew = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(items) % sizeof(std::uint32_t));
    const auto* aligned = reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(items) - skew);
#pragma unroll
    for (int i = 0; i < word_count; ++i) items_.words[i] = __ldg(aligned + i);
    last_word_ = __ldg(aligned + word_count);
    skew_bits_ = 8 * skew;
  }

  items_type items_;
  std::uint32_t last_word_;
  std::uint32_t skew_bits_;
};

}  // namespace heddle::detail
