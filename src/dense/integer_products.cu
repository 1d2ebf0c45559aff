// Signs make no difference modulo the output's width, so all sums are unsigned.
#include "dense/multiply.hpp"
#include "dense/operands.hpp"
#include "dense/products.hpp"

namespace heddle::detail {

void multiply_integers(const context& ctx, const matmul_job& job, matmul_strategy strategy) {
  using std::uint32_t;
  using std::uint64_t;
  if (job.c.type.bytes == sizeof(uint64_t)) {
    multiply<uint64_t>(ctx, strategy, job.a, job.b, matrix_output<uint64_t>(job));
  } else if (job.a.type.bytes == sizeof(uint32_t) && job.b.type.bytes == sizeof(uint32_t) &&
             job.c.type.bytes == sizeof(uint32_t)) {
    multiply<uint32_t>(ctx, strategy, job.a.as<uint32_t>(), job.b.as<uint32_t>(), matrix_output<uint32_t>(job));
  } else {
    multiply<uint32_t>(ctx, strategy, job.a, job.b, narrow_output(job));
  }
}

}  // namespace heddle::detail
