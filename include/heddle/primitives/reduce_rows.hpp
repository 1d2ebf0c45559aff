// Row transform-reduce: `output(row, result)` is called once for each row of a dense matrix, with the reduction of
// `transform(element, row, column)` over it.
//
//   reduce_rows(exec, matrix, transform, reduction, output)
//
// `matrix` is a `strided_matrix` of any shape and layout; pass its transpose to reduce columns. The operator must be
// associative and commute. The order is fixed, so the bits repeat on a given machine. `transform` may be called more
// than once on an element, and no functor may throw.
#pragma once

#include <heddle/primitives/cpu/reduce_rows.hpp>
#include <heddle/primitives/executor.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/reduce_rows.cuh>
#endif
