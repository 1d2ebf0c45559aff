// The compiled products. Their jobs have been checked, and C is not empty.
#pragma once

#include <heddle/dense.hpp>

namespace heddle::detail {

void multiply_reals(const context& ctx, const matmul_job& job, matmul_strategy strategy);
void multiply_integers(const context& ctx, const matmul_job& job, matmul_strategy strategy);

/// Only in a build with CUDA.
void multiply_by_blas(const context& ctx, const matmul_job& job);

}  // namespace heddle::detail
