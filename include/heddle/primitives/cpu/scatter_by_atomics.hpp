#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>
#include <heddle/primitives/scatter_common.hpp>
#include <heddle/weighted_sum.hpp>

namespace heddle {
namespace detail {

template <class T, class Operator>
void host_atomic_combine(T& target, T value, const Operator& combine) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
  const std::atomic_ref<T> shared(target);
  T seen = shared.load(std::memory_order_relaxed);
  while (!shared.compare_exchange_weak(seen, combine(seen, value), std::memory_order_relaxed)) {
  }
}

inline void host_atomic_combine(weighted_sum& target, weighted_sum value, const cuda::std::plus<>& plus) {
  host_atomic_combine(target.sum, value.sum, plus);
  host_atomic_combine(target.sum_of_squares, value.sum_of_squares, plus);
}

}  // namespace detail

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_atomics(const cpu_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  prepare_bins<cpu_executor, T>(exec, bins, start);
  exec.for_each_range(samples.size, [&](index_range share) {
    // A run of equal keys takes one atomic.
    for (std::size_t i = share.first; i < share.last();) {
      const std::uint32_t bin = narrow_key(samples.apply(key, i));
      T run = samples.apply(value, i);
      for (++i; i < share.last() && narrow_key(samples.apply(key, i)) == bin; ++i) {
        run = reduce.combine(run, T(samples.apply(value, i)));
      }
      if (bin < bins.size()) host_atomic_combine(bins[bin], run, reduce.combine);
    }
  });
}

/// Each thread has a direct-mapped cache of bins, and sends one to the output only when another key needs its slot.
template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_cached_atomics(const cpu_executor& exec, const Samples& samples, Key key, Value value,
                               reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  struct slot {
    std::uint32_t bin;
    T total;
  };
  constexpr int slot_bits = 12;
  constexpr std::size_t slots = std::size_t{1} << slot_bits;
  const std::size_t parts = exec.threads_for(samples.size);
  buffer<slot> caches(exec.context(), parts * slots);
  prepare_bins<cpu_executor, T>(exec, bins, start);

  exec.run_tasks(parts, [&](std::size_t part) {
    const span<slot> cache = as_span(caches).subspan(part * slots, slots);
    const auto send = [&](const slot& held) {
      if (held.bin != no_bin) host_atomic_combine(bins[held.bin], held.total, reduce.combine);
    };
    std::ranges::fill(cache, slot{no_bin, reduce.identity});
    for_each_pair(samples, part, parts, key, value, bins.size(), [&](std::uint32_t bin, const term_of<T>& term) {
      slot& held = cache[cache_slot(bin, slot_bits)];
      if (held.bin != bin) send(std::exchange(held, {bin, reduce.identity}));
      held.total = reduce.combine(held.total, T(term));
    });
    std::ranges::for_each(cache, send);
  });
}

}  // namespace heddle
