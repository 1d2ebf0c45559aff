// A stable radix sort on the CPU's threads, least significant digit first. Unlike Thrust's, it sorts only the bits in
// use and takes its scratch from the context.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/view.hpp>

namespace heddle::detail {

/// Calls `move(from, to)` to put `keys` in the order of one digit. Each thread counts its share's digits, and then
/// deals that share out.
template <class Key, class Move>
void order_by_digit(const cpu_executor& exec, span<const Key> keys, int shift, int bits, Move move) {
  const std::size_t digits = std::size_t{1} << bits;
  const std::size_t parts = exec.copies_for(keys.size() / 8, digits);
  auto places = buffer<std::size_t>::zeros(exec.context(), parts * digits);
  const auto for_each_key = [&](auto visit) {
    exec.run_tasks(parts, [=, all = places.data()](std::size_t part) {
      const index_range share = even_share(keys.size(), part, parts);
      std::size_t* const own = all + part * digits;
      const auto local = visit;  // which the compiler can keep in registers
      for (std::size_t i = share.first; i < share.last(); ++i) local(i, own[keys[i] >> shift & (digits - 1)]);
    });
  };

  for_each_key([](std::size_t, std::size_t& count) { ++count; });
  std::size_t next = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    for (std::size_t part = 0; part < parts; ++part) next += std::exchange(places.data()[part * digits + digit], next);
  }
  for_each_key([move](std::size_t i, std::size_t& place) { move(i, place++); });
}

/// An array, and a spare one of its size. Each pass of a sort moves the elements to the spare, and swaps the two.
template <class T>
struct double_buffer {
  T* current;
  T* spare;
};

/// Sorts `size` keys that are below 2^`key_bits`, and any payloads with them.
template <class Key, class... Payloads>
void radix_sort(const cpu_executor& exec, std::size_t size, int key_bits, double_buffer<Key>& keys,
                double_buffer<Payloads>&... payloads) {
  const int most_bits =
      std::clamp(static_cast<int>(std::bit_width(size)) - 2, 6, 12);  // a pass clears and sums a counter for each digit
  const int bits = ceil_div(key_bits, ceil_div(key_bits, most_bits));
  for (int shift = 0; shift < key_bits; shift += bits) {
    order_by_digit<Key>(exec, {keys.current, size}, shift, bits, [=](std::size_t from, std::size_t to) {
      keys.spare[to] = keys.current[from];
      ((payloads.spare[to] = payloads.current[from]), ...);
    });
    std::swap(keys.current, keys.spare);
    (std::swap(payloads.current, payloads.spare), ...);
  }
}

}  // namespace heddle::detail
