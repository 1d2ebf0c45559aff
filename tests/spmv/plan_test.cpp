// Plans that are large enough for diagonals, value tables and a cache of x.
#include <bit>
#include <limits>

#include "spmv/reference.hpp"

namespace heddle::test {
namespace {

using datasets::matrix_kind;
constexpr std::size_t large = 2'400'000;

template <class T, class Offset>
void check_plan(const context& ctx, const spmv_plan<T>& plan, const test_matrix<T, Offset>& matrix,
                bool transpose = false) {
  auto host_x = small_integers<T>(matrix.x_size(transpose), 2);
  // Padding must not be multiplied. Full rows would spread the infinity to hide that, so they are tested without it.
  if (matrix.pattern.offsets.back() - matrix.pattern.offsets[matrix.pattern.rows - 1] < 100) {
    host_x.front() = host_x.back() = std::numeric_limits<T>::infinity();
  }
  check_product(ctx, matrix, transpose, host_x,
                [&](const auto& x, auto& y, const scaling<T>& factors) { spmv(ctx, plan, x, y, factors); });
}

/// With few values, and then updated to more than a table holds.
template <class T>
plan_layout check_both_encodings(const context& ctx, const sparse_pattern& pattern, bool transpose = false) {
  const test_matrix<T> few(ctx, pattern);
  spmv_plan plan(ctx, few.stored.view(), {transpose});
  CHECK(plan.layout().value_table_size == 7);
  check_plan(ctx, plan, few, transpose);

  const test_matrix<T, std::int64_t> many(ctx, pattern, small_integers<T>(pattern.entries(), 5, 130));
  plan.update_values(many.stored.view());
  CHECK(plan.layout().value_table_size == 0);
  check_plan(ctx, plan, many, transpose);

  const plan_layout layout = plan.layout();
  CHECK(layout.diagonal_entries + layout.streamed_entries == pattern.entries());
  CHECK(4 * layout.bytes <= 5 * (pattern.entries() * (4 + sizeof(T)) + 4 * pattern.rows));
  return layout;
}

}  // namespace

TEMPLATE_TEST_CASE("large plans are right, and take the layout that suits them", "[spmv][plan]", on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  for (const auto& kind : datasets::matrix_kinds) {
    CAPTURE(kind.name);
    const sparse_pattern pattern = datasets::make_pattern(kind.id, kind.id == matrix_kind::graph ? 2 * large : large);
    const plan_layout layout = check_both_encodings<float>(ctx, pattern);
    check_both_encodings<double>(ctx, pattern, kind.id != matrix_kind::long_rows);

    CHECK((2 * layout.diagonal_entries > pattern.entries()) == (kind.family == "stencil" || kind.family == "bordered"));
    if (kind.family == "mesh" || kind.family == "road") CHECK(layout.wide_entries < pattern.entries() / 10);
    if (kind.family == "graph" && ctx.hardware().shared_memory > 100'000) CHECK(layout.cached_columns > 0);
  }
}

TEST_CASE("products are right where blocks take runs of tasks, and warps several stretches - on_cuda",
          "[spmv][plan][heavy]") {
  const context ctx = on_cuda::make();
  std::vector<std::size_t> lengths(4'000'000, 5);
  for (std::size_t row = 0; row < lengths.size(); row += 100'003) lengths[row] = 30'000;
  const test_matrix<double> matrix(ctx, with_row_lengths(lengths, 3'000'000));
  check_plan(ctx, spmv_plan(ctx, matrix.stored.view()), matrix);
  check_product(ctx, matrix, false, small_integers<double>(3'000'000, 2),
                [&](const auto& x, auto& y, const scaling<double>& by) {
                  spmv(ctx, matrix.stored.view(), x, y, {by.alpha, by.beta});
                });
}

TEST_CASE("odd rows do not spoil their neighbours' diagonals - on_cuda", "[spmv][plan]") {
  const context ctx = on_cuda::make();
  const sparse_pattern stencil = datasets::make_pattern(matrix_kind::stencil5, large);
  sparse_pattern pattern{stencil.rows, stencil.columns};
  for (std::size_t row = 0; row < stencil.rows; ++row) {
    auto& indices = pattern.indices;
    if (row % 97 != 0) {
      indices.insert(indices.end(), &stencil.indices[stencil.offsets[row]],
                     stencil.indices.data() + stencil.offsets[row + 1]);
    }
    if (row % 89 == 1) std::reverse(indices.begin() + pattern.offsets.back(), indices.end());
    if (row % 101 == 2) indices.push_back(indices.back());
    for (std::size_t i = 0; row % 103 == 3 && i < row % 50; ++i) {
      indices.push_back(static_cast<std::int32_t>(datasets::random_bits(row, i) % stencil.columns));
    }
    pattern.offsets.push_back(static_cast<std::int32_t>(indices.size()));
  }
  CHECK(check_both_encodings<float>(ctx, pattern).diagonal_entries > stencil.entries() * 9 / 10);
}

TEST_CASE("a plan's kernels are free of races - on_cuda", "[spmv][plan][racecheck]") {
  const context ctx = on_cuda::make();
  for (const matrix_kind kind : {matrix_kind::bordered, matrix_kind::long_rows}) {
    const test_matrix<float> matrix(ctx, datasets::make_pattern(kind, large));
    const auto host_x = small_integers<float>(matrix.pattern.columns, 2);
    buffer<float> y(ctx, matrix.pattern.rows);
    spmv(ctx, spmv_plan(ctx, matrix.stored.view()), buffer(ctx, host_x), y);
    CHECK(first_difference(y.to_vector(), matrix.times(host_x)) == -1);
  }
}

TEMPLATE_TEST_CASE("a value table keeps signed zeros, infinities and every NaN", "[spmv][plan]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const sparse_pattern pattern =
      datasets::make_pattern(matrix_kind::stencil5, ctx.backend() == backend::cuda ? large : 5'000);
  auto values = small_integers<float>(pattern.entries(), 1);
  spmv_plan plan(ctx, test_matrix<float>(ctx, pattern, values).stored.view());
  for (const float odd :
       {-0.0F, std::numeric_limits<float>::infinity(), std::nanf(""), std::bit_cast<float>(UINT32_MAX)}) {
    values[values.size() - 1 - datasets::random_bits(4, std::bit_cast<std::uint32_t>(odd)) % 1000] = odd;
    const test_matrix<float> matrix(ctx, pattern, values);
    plan.update_values(matrix.stored.view());
    check_plan(ctx, plan, matrix);
  }
}

TEMPLATE_TEST_CASE("two plans can be used in turn, after their matrices are gone", "[spmv][plan]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const test_matrix<double> first(ctx, with_row_lengths(awkward_lengths(11), 500));
  const test_matrix<double> second(ctx, with_row_lengths(awkward_lengths(12), 90'000));
  const spmv_plan first_plan(ctx, test_matrix<double>(ctx, first.pattern).stored.view());
  const spmv_plan second_plan(ctx, test_matrix<double>(ctx, second.pattern).stored.view());
  for (int turn = 0; turn < 2; ++turn) {
    check_plan(ctx, first_plan, first);
    check_plan(ctx, second_plan, second);
  }
}

TEMPLATE_TEST_CASE("a plan refuses a bad matrix, and values for another pattern", "[spmv][plan]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  sparse_pattern pattern{2, 4, {0, 2, 3}, {0, 3, 1}};
  const test_matrix<float> matrix(ctx, pattern);
  spmv_plan plan(ctx, matrix.stored.view());
  pattern.indices = {3, 0, 1};
  CHECK_THROWS_SAYING(plan.update_values(test_matrix<float>(ctx, pattern).stored.view()), argument_error,
                      "make a new plan");
  check_plan(ctx, plan, matrix);
  pattern.indices = {3, 0, 4};
  CHECK_THROWS_SAYING(spmv_plan(ctx, test_matrix<float>(ctx, pattern).stored.view()), argument_error, "row 1");
}

}  // namespace heddle::test
