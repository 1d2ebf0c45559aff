#include "dense/multiply.hpp"
#include "dense/operands.hpp"
#include "dense/products.hpp"

namespace heddle::detail {

void multiply_reals(const context& ctx, const matmul_job& job, matmul_strategy strategy) {
  visit_among<float, double>(
      job.c.type, [&]<class T>(T) { multiply<T>(ctx, strategy, job.a.as<T>(), job.b.as<T>(), matrix_output<T>(job)); });
}

}  // namespace heddle::detail
