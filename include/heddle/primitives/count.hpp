// The counting primitives: `counts[k]` becomes the number of samples whose key is k.
//
//   count_by_sort, count_by_global_atomics, count_by_merged_atomics, count_multi_pass, count_privatized,
//   count_by_partition(exec, samples, key, counts[, mode])
//   count_keys(exec, samples, key, counts[, options])     any of them, by default the fastest
//
// `key` takes one argument per column of `samples` and returns an integer; a key outside the bins drops its sample.
// It may be called more than once on a sample, and must not throw.
#pragma once

#include <heddle/count_span.hpp>
#include <heddle/count_strategy.hpp>
#include <heddle/primitives/cpu/count_by_atomics.hpp>
#include <heddle/primitives/cpu/count_by_partition.hpp>
#include <heddle/primitives/cpu/count_by_sort.hpp>
#include <heddle/primitives/cpu/count_multi_pass.hpp>
#include <heddle/primitives/cpu/count_privatized.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/samples.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/count_by_atomics.cuh>
#include <heddle/primitives/cuda/count_by_partition.cuh>
#include <heddle/primitives/cuda/count_by_sort.cuh>
#include <heddle/primitives/cuda/count_multi_pass.cuh>
#include <heddle/primitives/cuda/count_privatized.cuh>
#endif

namespace heddle {

template <class Executor, class Samples, class Key>
void count_by_global_atomics(const Executor& exec, const Samples& samples, Key key, count_span counts,
                             count_mode mode = {}) {
  detail::count_by_atomics(exec, samples, key, counts, mode, false);
}

template <class Executor, class Samples, class Key>
void count_by_merged_atomics(const Executor& exec, const Samples& samples, Key key, count_span counts,
                             count_mode mode = {}) {
  detail::count_by_atomics(exec, samples, key, counts, mode, true);
}

template <class Executor, class Samples, class Key>
void count_keys(const Executor& exec, const Samples& samples, Key key, count_span counts,
                const count_options& options = {}) {
  const context& ctx = exec.context();
  const count_mode mode = options.mode;
  const count_strategy strategy = detail::strategy_for(ctx.hardware(), samples.size, counts, options);
  if (options.dropped != nullptr) {
    detail::check_samples(ctx, samples, {counts.bytes("counts"), detail::bytes_of_dropped(options.dropped)});
  }
  detail::dropped_tally dropped(ctx, counts, options);
  switch (strategy) {
    case count_strategy::sort: count_by_sort(exec, samples, key, counts, mode); break;
    case count_strategy::global_atomics: count_by_global_atomics(exec, samples, key, counts, mode); break;
    case count_strategy::merged_atomics: count_by_merged_atomics(exec, samples, key, counts, mode); break;
    case count_strategy::multi_pass: count_multi_pass(exec, samples, key, counts, mode); break;
    case count_strategy::privatized: count_privatized(exec, samples, key, counts, mode); break;
    case count_strategy::partition: count_by_partition(exec, samples, key, counts, mode); break;
    default: throw argument_error("no strategy has the number ", static_cast<int>(strategy));
  }
  dropped.finish(samples.size);
}

}  // namespace heddle
