// Tile product: `output(row, column, sum)` is called once for each element of the product of two dense matrices.
//
//   tile_product<T>(exec, a, b, output[, split])
//
// `a` and `b` are `strided_matrix`es of any shape and layout, or `any_matrix`es of integers. Elements are converted to
// `T`, a number, and summed in it; unsigned integers wrap. Tiles that cross an edge are filled with zeros as they are
// loaded. `split` shares out the inner dimension, for products with few elements.
#pragma once

#include <heddle/primitives/cpu/tile_product.hpp>
#include <heddle/primitives/executor.hpp>

#ifdef __CUDACC__
#include <heddle/primitives/cuda/tile_product.cuh>
#endif
