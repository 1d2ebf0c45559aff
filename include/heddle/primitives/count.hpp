// The counting primitives: `counts[k]` becomes the number of samples whose key is k.
//
//   count_by_sort, count_by_global_atomics, count_multi_pass, count_privatized (exec, samples, key, counts)
//   count_keys(exec, samples, key, counts, options)     any of them, by default the fastest
//
// `key` takes one argument per column of `samples` and returns an integer; a key outside the bins drops its sample.
// It may be called more than once on a sample, and must not throw.
#pragma once

#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/primitives/cpu/count_by_global_atomics.hpp>
#include <heddle/primitives/cpu/count_by_sort.hpp>
#include <heddle/primitives/cpu/count_multi_pass.hpp>
#include <heddle/primitives/cpu/count_privatized.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/samples.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/count_by_global_atomics.cuh>
#include <heddle/primitives/cuda/count_by_sort.cuh>
#include <heddle/primitives/cuda/count_multi_pass.cuh>
#include <heddle/primitives/cuda/count_privatized.cuh>
#endif

namespace heddle {

template <class Executor, class Samples, class Key>
void count_keys(const Executor& exec, const Samples& samples, Key key, count_span counts,
                const count_options& options = {}) {
  const count_strategy strategy = options.strategy == count_strategy::automatic
                                      ? choose_count_strategy(exec.context().hardware(), samples.size, counts.size())
                                      : options.strategy;
  if (options.dropped != nullptr) {
    exec.context().require_reachable("dropped", options.dropped, sizeof(*options.dropped));
    detail::require_disjoint({"dropped", options.dropped, sizeof(*options.dropped)}, detail::bytes_of(counts));
  }
  switch (strategy) {
    case count_strategy::sort: count_by_sort(exec, samples, key, counts); break;
    case count_strategy::global_atomics: count_by_global_atomics(exec, samples, key, counts); break;
    case count_strategy::multi_pass: count_multi_pass(exec, samples, key, counts); break;
    case count_strategy::privatized: count_privatized(exec, samples, key, counts); break;
    default: throw argument_error("no strategy has the number ", static_cast<int>(strategy));
  }
  if (options.dropped != nullptr) detail::store_dropped(exec.context(), samples.size, counts, options.dropped);
}

}  // namespace heddle
