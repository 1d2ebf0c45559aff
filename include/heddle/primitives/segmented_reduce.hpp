// Segmented transform-reduce: `output(s, result)` is called once for each segment s, with the reduction of
// `transform(i)` over its items i, or with the identity if it has none.
//
//   segmented_reduce(exec, segments, transform, reduction, output)
//     Balanced by work, whatever the lengths. The operator need only be associative.
//   segmented_reduce_by_lanes(exec, segments, lanes, transform, reduction, output)
//     A fixed group of lanes per segment, for lengths that are known to be even. The operator must also commute.
//
// `transform` takes an item's index. Give `samples` before it, and it takes the item's columns instead; arrays are then
// read in the way that suits the kernel, which is faster.
//
// Both give the same bits on every run. `transform` may be called more than once on an item; no functor may throw.
#pragma once

#include <cstddef>
#include <utility>

#include <heddle/primitives/cpu/segmented_reduce.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/primitives/samples.hpp>
#include <heddle/primitives/segments.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/segmented_reduce.cuh>
#endif

namespace heddle {
namespace detail {

template <class Samples, class Transform, bool Streamed>
struct transform_columns {
  Samples samples;
  Transform transform;

  template <class Index>
  HEDDLE_HOST_DEVICE auto operator()(Index item) const {
    return samples.template apply<Streamed>(transform, item);
  }
};

template <bool Streamed, class Offset, class Offsets, class Samples, class Transform, class Output>
transform_columns<Samples, Transform, Streamed> by_index(const context& ctx, const segment_list<Offset, Offsets>& list,
                                                         const Samples& items, Transform transform,
                                                         const Output& output) {
  if (std::cmp_not_equal(items.size, list.items)) {
    throw argument_error("there are ", items.size, " samples but the segments have ", list.items, " items");
  }
  check_samples(ctx, items, {bytes_written(output, list.count)});
  return {items, transform};
}

}  // namespace detail

template <class Executor, class Offset, class Offsets, class... Columns, class Transform, class Reduction, class Output>
void segmented_reduce(const Executor& exec, const segment_list<Offset, Offsets>& list,
                      const sample_columns<Columns...>& items, Transform transform, Reduction reduce, Output output) {
  segmented_reduce(exec, list, detail::by_index<true>(exec.context(), list, items, transform, output), reduce, output);
}

template <class Executor, class Offset, class Offsets, class... Columns, class Transform, class Reduction, class Output>
void segmented_reduce_by_lanes(const Executor& exec, const segment_list<Offset, Offsets>& list, unsigned lanes,
                               const sample_columns<Columns...>& items, Transform transform, Reduction reduce,
                               Output output) {
  segmented_reduce_by_lanes(exec, list, lanes, detail::by_index<false>(exec.context(), list, items, transform, output),
                            reduce, output);
}

}  // namespace heddle
