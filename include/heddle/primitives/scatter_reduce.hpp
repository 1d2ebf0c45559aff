// Scatter-reduce: `bins[k]` is combined with the value of every sample whose key is k.
//
//   scatter_by_sort(exec, samples, key, value, reduction, bins[, start])
//     Combines in the samples' order and gives the same bits on every run. The operator need only be associative.
//   scatter_by_atomics(exec, samples, key, value, reduction, bins[, start])
//     Combines in any order, so the operator must also commute, and sums of floats vary from run to run.
//
// `key` and `value` take one argument per column of `samples`. A key outside the bins drops its sample. If
// `start` is given, `bins[k]` is first set to `start(k)`.
#pragma once

#include <heddle/primitives/cpu/scatter_by_atomics.hpp>
#include <heddle/primitives/scatter_by_sort.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/scatter_by_atomics.cuh>
#endif
