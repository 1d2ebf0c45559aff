// Exhaustive search: scores every order of up to 20 items, and stores the cheapest.
//
//   find_best_order(exec, items, edge_cost, result[, options])
//
// An order's cost is the sum of `edge_cost(from, to)` along it. The number `items` stands for the outside, where the
// order starts and ends: give those edges a depot's distances for a closed tour, or 0 for an open path.
//
// `result` points to a `scored_order<Cost>` in the back end's memory, and sums are taken in `Cost`. No cost may be NaN,
// and no sum of integers may overflow. The result is the same on every run. On a GPU the call enqueues and returns.
#pragma once

#include <heddle/primitives/cpu/find_best_order.hpp>
#include <heddle/primitives/executor.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/find_best_order.cuh>
#endif
