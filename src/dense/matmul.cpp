#include <algorithm>

#include <heddle/dense.hpp>
#include <heddle/primitives/product_common.hpp>

#include "dense/cublas.hpp"
#include "dense/products.hpp"

namespace heddle {
namespace {

using namespace detail;

// Crossovers measured on an H100 by the `matmul/` benchmarks.
constexpr std::size_t small_side = 16;         // cuBLAS's tiles are mostly empty below this
constexpr double few_products = 1 << 20;       // these take no longer than a launch
constexpr std::size_t least_plane_side = 512;  // splitting into bytes pays from here
constexpr double least_plane_products = 1 << 29;

/// cuBLAS reads reals in place, so it needs one of their strides to be 1.
bool blas_takes(const any_matrix& a, const any_matrix& b, const any_matrix& c) {
  const auto has_layout = [](const matrix_shape& shape) {
    return is_column_major(shape) || is_column_major(shape.transposed());
  };
  return c.type.is_integer() || (has_layout(a) && has_layout(b) && has_layout(c));
}

bool blas_wins(const any_matrix& a, const any_matrix& c) {
  const std::size_t m = c.rows;
  const std::size_t k = a.columns;
  const std::size_t n = c.columns;
  const double products = static_cast<double>(m) * static_cast<double>(k) * static_cast<double>(n);
  if (c.type.is_integer()) return std::min({m, k, n}) >= least_plane_side && products >= least_plane_products;
  const bool is_tall = k <= small_side && n <= small_side && n > 1 && a.runs_by_row() && c.runs_by_row();
  const bool is_deep = m <= small_side && n <= small_side && std::min(m, n) > small_side / 4;
  return products > few_products && !is_tall && !is_deep;
}

void check(const context& ctx, const matmul_job& job) {
  check_inner(job.a, job.b);
  if (job.c.rows != job.a.rows || job.c.columns != job.b.columns) {
    throw argument_error("the product is ", job.a.rows, " x ", job.b.columns, " but C is ", job.c.rows, " x ",
                         job.c.columns);
  }
  const auto suits = [&](element_type type) {
    return job.c.type.is_integer() ? type.is_integer() : type == job.c.type;
  };
  if (!suits(job.a.type) || !suits(job.b.type)) {
    throw argument_error("A, B and C hold ", name(job.a.type), ", ", name(job.b.type), " and ", name(job.c.type),
                         ", but must be all float32, all float64 or all integers");
  }
  const named_bytes output = job.c.bytes("C");
  ctx.require_reachable(output.name, output.data, output.size);
  for (const named_bytes& input :
       {job.a.bytes("A"), job.b.bytes("B"),
        named_bytes{"alpha", job.alpha.pointer, job.alpha.pointer != nullptr ? job.c.type.bytes : 0},
        named_bytes{"beta", job.beta.pointer, job.beta.pointer != nullptr ? job.c.type.bytes : 0}}) {
    ctx.require_reachable(input.name, input.data, input.size);
    require_disjoint(input, output);
  }
}

}  // namespace

matmul_strategy choose_matmul_strategy(const hardware& on, const any_matrix& a, const any_matrix& b,
                                       const any_matrix& c) {
  if (on.backend == backend::cuda && blas_wins(a, c) && blas_takes(a, b, c) && cublas_available())
    return matmul_strategy::blas;
  // A split is only made where tiles are too few to go round, and costs a second launch.
  return a.columns > 512 ? matmul_strategy::split_k : matmul_strategy::tiled;
}

void detail::matmul(const context& ctx, const matmul_job& job, matmul_strategy strategy) {
  check(ctx, job);
  name(strategy);  // which refuses a number that is no strategy's
  if (strategy == matmul_strategy::automatic) {
    strategy = choose_matmul_strategy(ctx.hardware(), job.a, job.b, job.c);
  } else if (strategy == matmul_strategy::blas) {
    if (ctx.backend() != backend::cuda || !cublas_available()) throw unsupported_error("blas needs a GPU and cuBLAS");
    if (!blas_takes(job.a, job.b, job.c))
      throw unsupported_error("blas takes only row-major and column-major matrices");
  }
  if (job.c.reach() == 0) return;

  if (strategy == matmul_strategy::blas) {
#if HEDDLE_HAS_CUDA
    multiply_by_blas(ctx, job);
#endif
  } else if (job.c.type.is_integer()) {
    multiply_integers(ctx, job, strategy);
  } else {
    multiply_reals(ctx, job, strategy);
  }
}

}  // namespace heddle
