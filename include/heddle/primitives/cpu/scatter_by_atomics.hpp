#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/scatter_by_sort.hpp>

namespace heddle {

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_atomics(const cpu_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomics need values of 4 or 8 bytes; sort takes any");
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
      if (bin >= bins.size()) continue;
      const std::atomic_ref<T> target(bins[bin]);
      T seen = target.load(std::memory_order_relaxed);
      while (!target.compare_exchange_weak(seen, reduce.combine(seen, run), std::memory_order_relaxed)) {
      }
    }
  });
}

}  // namespace heddle
