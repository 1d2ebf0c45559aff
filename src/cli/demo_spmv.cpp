#include <fmt/format.h>

#include <heddle/spmv.hpp>

#include "cli/demo.hpp"
#include "datasets/sparse.hpp"

namespace heddle::cli {

void demo_spmv(const demo_stage& stage) {
  const context& ctx = stage.ctx;
  const std::size_t entries = stage.small ? 20'000 : ctx.backend() == backend::cuda ? 10'000'000 : 1'000'000;
  demo_table table{fmt::format("Sparse matrix times vector, in float, with about {} entries", entries)};

  for (const auto& kind : datasets::matrix_kinds) {
    const auto pattern = datasets::make_pattern(kind.id, entries);
    const auto values = datasets::make_values<float>(pattern.entries(), 1);
    const auto host_x = datasets::make_values<float>(pattern.columns, 2);
    const auto expected = datasets::plain_product<float>(
        as_csr(pattern.rows, pattern.columns, pattern.offsets, pattern.indices, values), host_x);

    const csr_matrix<float> matrix{
        pattern.rows, pattern.columns, {ctx, pattern.offsets}, {ctx, pattern.indices}, {ctx, values}};
    const buffer x(ctx, host_x);
    buffer<float> y(ctx, pattern.rows);
    const spmv_plan plan(ctx, matrix.view());
    auto all = contenders_for<spmv_strategy>(
        [&](spmv_strategy strategy) { spmv(ctx, matrix.view(), x, y, {.strategy = strategy}); });
    all.push_back({"plan", [&] { spmv(ctx, plan, x, y); }});
    table.add(kind.name, compare(ctx, all, close_to(ctx, as_span(y), expected.y, expected.tolerance), stage.options));
  }
  stage.show(table);
}

}  // namespace heddle::cli
