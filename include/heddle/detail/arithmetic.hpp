#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <heddle/detail/host_device.hpp>

namespace heddle::detail {

template <class T>
HEDDLE_HOST_DEVICE constexpr T ceil_div(T value, std::type_identity_t<T> divisor) {
  return (value + divisor - 1) / divisor;
}

template <class T>
HEDDLE_HOST_DEVICE constexpr T round_up(T value, std::type_identity_t<T> multiple) {
  return ceil_div(value, multiple) * multiple;
}

template <class To, class From>
HEDDLE_HOST_DEVICE To bits_as(From from) {
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(to));
  return to;
}

/// A product that no compiler fuses with a later sum, so that every machine rounds it alike.
HEDDLE_HOST_DEVICE inline double rounded_product(double a, double b) {
#if defined(__CUDA_ARCH__)
  return __dmul_rn(a, b);
#elif defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
  return __builtin_fma(a, b, 0.0);
#else
  return a * b;
#endif
}

/// The least index in [first, last) where `reached` holds, or `last`. Once true, `reached` must stay true.
HEDDLE_CALLS_EITHER_SIDE
template <class Index, class Predicate>
HEDDLE_HOST_DEVICE Index first_where(Index first, std::type_identity_t<Index> last, Predicate reached) {
  while (first < last) {
    const Index middle = first + (last - first) / 2;
    if (reached(middle)) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return first;
}

/// `std::lower_bound` without branches, so that a CPU overlaps one search with the next.
template <class Key>
HEDDLE_HOST_DEVICE std::size_t count_below(const Key* sorted, std::size_t size, std::type_identity_t<Key> key) {
  std::size_t first = 0;
  for (; size > 1; size -= size / 2) first += sorted[first + size / 2 - 1] < key ? size / 2 : 0;
  return first + (size == 1 && sorted[first] < key ? 1 : 0);
}

/// The end of the run of equal keys that `sorted[index]` is in. It gallops, as runs are mostly short.
template <class Key>
HEDDLE_HOST_DEVICE std::size_t end_of_run(const Key* sorted, std::size_t size, std::size_t index) {
  const auto is_past = [sorted, key = sorted[index]](std::size_t i) { return sorted[i] != key; };
  std::size_t step = 1;
  for (; step < size - index && !is_past(index + step); step *= 2) index += step;
  return first_where(index + 1, step < size - index ? index + step : size, is_past);
}

struct index_range {
  std::size_t first;
  std::size_t size;

  HEDDLE_HOST_DEVICE constexpr std::size_t last() const { return first + size; }
};

/// Part `part` of [0, size) cut into `parts` pieces whose sizes differ by at most one.
HEDDLE_HOST_DEVICE constexpr index_range even_share(std::size_t size, std::size_t part, std::size_t parts) {
  const std::size_t base = size / parts;
  const std::size_t longer = size % parts;
  return {part * base + (part < longer ? part : longer), base + (part < longer ? 1 : 0)};
}

}  // namespace heddle::detail
