// Segmented transform-reduce: `output(s, result)` is called once for each segment s, with the reduction of
// `transform(i)` over its items i, or with the identity if it has none.
//
//   segmented_reduce(exec, segments, transform, reduction, output)
//     Balanced by work, whatever the lengths. The operator need only be associative.
//   segmented_reduce_by_lanes(exec, segments, lanes, transform, reduction, output)
//     A fixed group of lanes per segment, for lengths that are known to be even. The operator must also commute.
//
// Both give the same bits on every run. `transform` may be called more than once on an item; no functor may throw.
#pragma once

#include <heddle/primitives/cpu/segmented_reduce.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/primitives/segments.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/segmented_reduce.cuh>
#endif
