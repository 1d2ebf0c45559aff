// The orders of up to 20 items, numbered lexicographically.
//
//   const heddle::permutations all(11);
//   thrust::transform_reduce(all.begin() + first, all.begin() + last, cost, worst, heddle::lesser());
//
// `cost` takes a `permutation`, and goes through it with `order.for_each(visit)` or `for (int item : order)`.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <heddle/detail/divider.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/error.hpp>

namespace heddle {

inline constexpr int max_permuted_items = 20;

HEDDLE_HOST_DEVICE constexpr std::uint64_t factorial(int count) {
  std::uint64_t product = 1;
  for (int factor = 2; factor <= count; ++factor) product *= factor;
  return product;
}

namespace detail {

/// Turns an index below `count` into a binary fraction a little above index / count. Multiplying that by a radix leaves
/// the next digit of the index in the high word and the rest in the low one, so no digit takes a division.
template <class Word>
class index_fraction {
  static constexpr int bits = std::numeric_limits<Word>::digits;

 public:
  /// `count` is at most a quarter of the range of `Word`.
  explicit index_fraction(std::uint64_t count) {
    const __uint128_t reciprocal = (~__uint128_t{0} >> (128 - 2 * bits)) / count;
    high_ = static_cast<Word>(reciprocal >> bits);
    low_ = static_cast<Word>(reciprocal);
  }

  HEDDLE_HOST_DEVICE Word operator()(Word index) const { return index * high_ + multiply_high(index, low_) + 2; }

 private:
  Word high_;
  Word low_;
};

/// The items that are not placed yet, in rising order, packed into registers.
template <int Most>
class unused_items {
  static constexpr int bits = Most <= 16 ? 4 : 5;
  using list = std::conditional_t<Most <= 16, std::uint64_t, __uint128_t>;

  HEDDLE_HOST_DEVICE static constexpr list all() {
    list items = 0;
    for (int item = Most - 1; item >= 0; --item) items = items << bits | static_cast<list>(item);
    return items;
  }

 public:
  HEDDLE_HOST_DEVICE int operator[](int place) const {
    return static_cast<int>(items_ >> bits * place) & ((1 << bits) - 1);
  }

  HEDDLE_HOST_DEVICE void erase(int place) {
    const list later = ~list{0} << bits * place;
    items_ = (items_ & ~later) | (items_ >> bits & later);
  }

  /// Lets the compiler drop the words past the first `count` items.
  HEDDLE_HOST_DEVICE void keep_only(int count) {
    if (bits * count <= 64) items_ = static_cast<std::uint64_t>(items_);
    if (bits * count <= 32) items_ = static_cast<std::uint32_t>(items_);
  }

 private:
  list items_ = all();
};

}  // namespace detail

/// One order, as a range of its items. Each is decoded when it is reached.
template <int Most = max_permuted_items>
class permutation {
 public:
  using index_type = std::conditional_t<Most <= 12, std::uint32_t, std::uint64_t>;

  struct sentinel {};

  permutation() = default;
  HEDDLE_HOST_DEVICE permutation(index_type index, index_type fraction, int items)
      : index_(index), fraction_(fraction), left_(items) {}

  HEDDLE_HOST_DEVICE index_type index() const { return index_; }

  // It is its own iterator.
  HEDDLE_HOST_DEVICE permutation begin() const { return *this; }
  HEDDLE_HOST_DEVICE sentinel end() const { return {}; }
  HEDDLE_HOST_DEVICE bool operator!=(sentinel) const { return left_ > 0; }
  HEDDLE_HOST_DEVICE int operator*() const { return unused_[digit()]; }

  HEDDLE_HOST_DEVICE permutation& operator++() {
    unused_.erase(digit());
    fraction_ *= static_cast<std::uint32_t>(left_--);
    return *this;
  }

  /// Calls `visit(item)` on each in turn. The last eight are unrolled in 32 bits, so this is faster than a loop.
  HEDDLE_CALLS_EITHER_SIDE
  template <class Visitor>
  HEDDLE_INLINE void for_each(Visitor visit) const {
    constexpr int unrolled = 8;
    permutation rest = *this;
    HEDDLE_NO_UNROLL
    for (const int last = left_ < unrolled ? 0 : unrolled; rest.left_ > last; ++rest) visit(*rest);
    if (left_ < unrolled) return;

    // Rounded up, to stay above the index that it stands for.
    constexpr int dropped_bits = 8 * (sizeof(index_type) - sizeof(std::uint32_t));
    std::uint32_t fraction = static_cast<std::uint32_t>(rest.fraction_ >> dropped_bits) + 1;
    HEDDLE_UNROLL
    for (std::uint32_t left = unrolled; left > 0; --left) {
      const auto place = static_cast<int>(detail::multiply_high(fraction, left));
      fraction *= left;
      rest.unused_.keep_only(static_cast<int>(left));
      visit(rest.unused_[place]);
      rest.unused_.erase(place);
    }
  }

  /// Of the items that have not been passed yet, in rising order.
  HEDDLE_HOST_DEVICE int unused(int place) const { return unused_[place]; }

 private:
  HEDDLE_HOST_DEVICE int digit() const {
    return static_cast<int>(detail::multiply_high(fraction_, index_type{static_cast<std::uint32_t>(left_)}));
  }

  index_type index_ = 0;
  index_type fraction_ = 0;
  int left_ = 0;
  detail::unused_items<Most> unused_;
};

/// All orders of the items from 0 to `items` - 1. A lower `Most` is faster: up to 16 the items fit in 64 bits, and up
/// to 12 the indices fit in 32.
template <int Most = max_permuted_items>
class permutations {
  static_assert(Most <= max_permuted_items, "21! does not fit in 64 bits");

 public:
  using index_type = typename permutation<Most>::index_type;

  explicit permutations(int items) : items_(checked(items)), fraction_(factorial(items)) {}

  HEDDLE_HOST_DEVICE int items() const { return items_; }
  HEDDLE_HOST_DEVICE index_type size() const { return static_cast<index_type>(factorial(items_)); }

  /// `index` is below `size()`.
  HEDDLE_HOST_DEVICE permutation<Most> operator()(index_type index) const { return {index, fraction_(index), items_}; }

  /// Returns `size()` if the range is not an order of these items.
  HEDDLE_CALLS_EITHER_SIDE
  template <class Range>
  HEDDLE_HOST_DEVICE index_type index_of(const Range& order) const {
    detail::unused_items<Most> unused;
    index_type index = 0;
    int left = items_;
    for (const auto item : order) {
      int place = 0;
      while (place < left && static_cast<std::int64_t>(item) != unused[place]) ++place;
      if (place == left) return size();
      index = index * left-- + place;
      unused.erase(place);
    }
    return left == 0 ? index : size();
  }

  auto begin() const { return thrust::make_transform_iterator(thrust::counting_iterator<index_type>(0), *this); }
  auto end() const { return begin() + static_cast<std::int64_t>(size()); }

 private:
  static int checked(int items) {
    if (items < 0 || items > Most)
      throw argument_error("these permutations take from 0 to ", Most, " items, not ", items);
    return items;
  }

  int items_;
  detail::index_fraction<index_type> fraction_;
};

}  // namespace heddle
