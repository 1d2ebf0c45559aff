// Each thread combines a fixed share of the samples into bins of its own, and then merges a share of the bins.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/cpu/key_stream.hpp>
#include <heddle/primitives/scatter_common.hpp>

namespace heddle {

template <class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_privatized(const cpu_executor& exec, const Samples& samples, Key key, Value value,
                        reduction<T, Operator> reduce, array_ref<T> bins, Start start = {}) {
  using namespace detail;
  check_scatter(exec.context(), samples, bins);
  if (bins.empty()) return;
  // The output is the first copy. Whole pairs of cache lines, so that no two threads share one.
  const std::size_t copies = exec.copies_for(samples.size, bins.size());
  const std::size_t stride = round_up(bins.size(), 128);
  buffer<T> scratch(exec.context(), (copies - 1) * stride);
  prepare_bins<cpu_executor, T>(exec, bins, start);

  exec.run_tasks(copies, [&](std::size_t copy) {
    T* const totals = copy == 0 ? bins.data() : scratch.data() + (copy - 1) * stride;
    if (copy != 0) std::fill_n(totals, bins.size(), reduce.identity);
    for_each_pair(samples, copy, copies, key, value, bins.size(), [&](std::uint32_t bin, const term_of<T>& term) {
      totals[bin] = reduce.combine(totals[bin], T(term));
    });
  });
  if (copies == 1) return;
  exec.for_each_range(bins.size(), [&](index_range share) {
    for (std::size_t copy = 1; copy < copies; ++copy) {
      const T* const totals = scratch.data() + (copy - 1) * stride;
      for (std::size_t bin = share.first; bin < share.last(); ++bin) bins[bin] = reduce.combine(bins[bin], totals[bin]);
    }
  });
}

}  // namespace heddle
