#include <fmt/format.h>

#include <heddle/dense.hpp>

#include "cli/demo.hpp"
#include "datasets/dense.hpp"

namespace heddle::cli {
namespace {

template <class T>
struct product_job {
  product_job(const context& ctx, std::size_t m, std::size_t k, std::size_t n)
      : a(ctx, m * k), b(ctx, k * n), c(ctx, m * n) {
    const auto host_a = datasets::make_elements<T>(a.size(), 1);
    const auto host_b = datasets::make_elements<T>(b.size(), 2);
    a.copy_from(host_a);
    b.copy_from(host_b);
    judge = same_as(ctx, c, datasets::plain_product<T>(row_major(host_a, m, k), row_major(host_b, k, n)));
  }

  buffer<T> a;
  buffer<T> b;
  buffer<T> c;
  referee judge;
};

}  // namespace

void demo_dense(const demo_stage& stage) {
  const context& ctx = stage.ctx;
  demo_table vectors{"A tall matrix times a vector, in float"};
  for (const std::size_t rows : {stage.small ? 1000 : 100'000, stage.small ? 2000 : 1'000'000}) {
    product_job<float> job(ctx, rows, 10, 1);
    const auto all = contenders_for<matvec_strategy>(
        [&](auto strategy) { matvec(ctx, as_matrix(job.a, rows, 10), job.b, job.c, {.strategy = strategy}); });
    vectors.add(fmt::format("{} x 10", rows), compare(ctx, all, job.judge, stage.options));
  }
  stage.show(vectors);

  demo_table matrices{"Matrix times matrix, in int32 over its whole range"};
  const std::size_t scale = stage.small ? 50 : 1;
  for (const auto& shape : {std::array<std::size_t, 3>{2000 / scale, 100, 100}, {12, 100'000 / scale, 12}}) {
    const std::size_t m = shape[0];
    const std::size_t k = shape[1];
    const std::size_t n = shape[2];
    product_job<std::int32_t> job(ctx, m, k, n);
    const auto all = contenders_for<matmul_strategy>([&](auto strategy) {
      matmul(ctx, as_matrix(job.a, m, k), as_matrix(job.b, k, n), as_matrix(job.c, m, n), {.strategy = strategy});
    });
    matrices.add(fmt::format("{} x {} x {}", m, k, n), compare(ctx, all, job.judge, stage.options));
  }
  stage.show(matrices);
}

}  // namespace heddle::cli
