// Scatter-reduce: `bins[k]` is combined with the value of every sample whose key is k.
//
//   scatter_by_sort(exec, samples, key, value, reduction, bins[, start])
//     Combines in the samples' order and gives the same bits on every run. The operator need only be associative.
//   scatter_privatized(...)
//     For few bins. The operator must also commute, but the order is fixed, so the bits repeat on a given machine.
//   scatter_by_atomics(...), scatter_by_cached_atomics(...)
//     Combine in any order, so sums of floats vary from run to run. The cache is for keys that may be popular.
//   scatter_reduce(exec, samples, key, value, reduction, bins[, start[, strategy]])
//     Any but the plain atomics; by default the fastest whose bits repeat.
//
// `key` and `value` take one argument per column of `samples`. A key outside the bins drops its sample. If
// `start` is given, `bins[k]` is first set to `start(k)`.
#pragma once

#include <heddle/primitives/cpu/scatter_by_atomics.hpp>
#include <heddle/primitives/cpu/scatter_privatized.hpp>
#include <heddle/primitives/scatter_by_sort.hpp>
#include <heddle/scatter_strategy.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/scatter_by_atomics.cuh>
#include <heddle/primitives/cuda/scatter_in_shared_memory.cuh>
#endif

namespace heddle {

template <class Executor, class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_reduce(const Executor& exec, const Samples& samples, Key key, Value value, reduction<T, Operator> reduce,
                    array_ref<T> bins, Start start = {}, scatter_strategy strategy = scatter_strategy::automatic) {
  if (strategy == scatter_strategy::automatic) {
    strategy = choose_scatter_strategy(exec.context().hardware(), samples.size, bins.size(), sizeof(T));
  }
  switch (strategy) {
    case scatter_strategy::sort: scatter_by_sort(exec, samples, key, value, reduce, bins, start); break;
    case scatter_strategy::privatized: scatter_privatized(exec, samples, key, value, reduce, bins, start); break;
    case scatter_strategy::atomic: scatter_by_cached_atomics(exec, samples, key, value, reduce, bins, start); break;
    default: throw argument_error("no strategy has the number ", static_cast<int>(strategy));
  }
}

}  // namespace heddle
