#include <algorithm>

#include <heddle/dense.hpp>
#include <heddle/primitives/product_common.hpp>

#include "dense/cublas.hpp"
#include "dense/products.hpp"

namespace heddle {
namespace {

using namespace detail;

// Crossovers measured on an H100 by the `matmul/` benchmarks.
constexpr std::size_t small_side = 16;  // cuBLAS's tiles are mostly empty below this
constexpr std::size_t one_tile_depth = 128;
constexpr double few_float_products = 1 << 25;  // within one tile's depth, these are bound by latency
constexpr double few_products = 1 << 15;
constexpr std::size_t least_plane_side = 512;  // splitting into bytes pays from here
constexpr double least_plane_products = 1 << 30;
constexpr std::size_t least_gemv_side = 128;
constexpr std::size_t least_gemv_elements = 1 << 21;

bool blas_takes(const any_matrix& a, const any_matrix& b, const any_matrix& c) {
  return c.type.is_integer() || (cublas_takes(a) && cublas_takes(b) && cublas_takes(c));
}

bool blas_wins(const any_matrix& a, const any_matrix& c) {
  const std::size_t m = c.rows;
  const std::size_t k = a.columns;
  const std::size_t n = c.columns;
  const double products = static_cast<double>(m) * static_cast<double>(k) * static_cast<double>(n);
  if (c.type.is_integer()) return std::min({m, k, n}) >= least_plane_side && products >= least_plane_products;
  const bool is_tall = k <= small_side && n <= 4 * small_side && a.runs_by_row() && (n == 1 || c.runs_by_row());
  const bool is_deep = m <= small_side && n <= small_side && std::min(m, n) > 1;
  const bool is_small = c.type == element_type_of<float> && k <= one_tile_depth && std::min(m, n) > small_side &&
                        products <= few_float_products;
  return products > few_products && !is_tall && !is_deep && !is_small;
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
  check_memory(ctx, {job.a.bytes("A"), job.b.bytes("B"), job.alpha.bytes("alpha"), job.beta.bytes("beta")},
               {job.c.bytes("C")});
}

}  // namespace

matmul_strategy choose_matmul_strategy(const hardware& on, const any_matrix& a, const any_matrix& b,
                                       const any_matrix& c) {
  if (on.backend == backend::cuda && blas_wins(a, c) && blas_takes(a, b, c) && cublas_available())
    return matmul_strategy::blas;
  // A split is only made where tiles are too few to go round, and costs a second launch.
  return a.columns > 512 ? matmul_strategy::split_k : matmul_strategy::tiled;
}

matvec_strategy choose_matvec_strategy(const hardware& on, const any_matrix& a) {
  const bool is_faster =
      !a.runs_by_row() && std::min(a.rows, a.columns) >= least_gemv_side && a.rows * a.columns >= least_gemv_elements;
  return on.backend == backend::cuda && is_faster && !a.type.is_integer() && cublas_takes(a) && cublas_available()
             ? matvec_strategy::blas
             : matvec_strategy::tiled;
}

void detail::matmul(const context& ctx, const matmul_job& job, matmul_strategy strategy) {
  check(ctx, job);
  name(strategy);  // which refuses a number that is no strategy's
  if (strategy == matmul_strategy::automatic) {
    strategy = choose_matmul_strategy(ctx.hardware(), job.a, job.b, job.c);
  } else if (strategy == matmul_strategy::blas) {
    if (ctx.backend() != backend::cuda || !cublas_available()) throw unsupported_error("blas needs a GPU and cuBLAS");
    if (!blas_takes(job.a, job.b, job.c))
      throw unsupported_error("blas takes only row- and column-major matrices, with sides below 2^31");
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
