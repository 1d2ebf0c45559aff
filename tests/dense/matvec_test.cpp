#include <cmath>

#include "dense/reference.hpp"

namespace heddle::test {
namespace {

template <class T>
void check_matvec(const context& ctx, std::mt19937_64& random, std::size_t rows, std::size_t columns,
                  layout order = layout::any) {
  test_matrix<T> a(ctx, random, rows, columns, order);
  test_matrix<T> x(ctx, random, columns, 1, layout::by_row);
  test_matrix<T> y(ctx, random, rows, 1, layout::by_row);
  const buffer beta(ctx, std::vector<T>{static_cast<T>(random() % 2 * 3)});
  const auto expected = y.updated(datasets::plain_product<T>(a.on_host(), x.on_host()), -2, beta.read(0));
  const bool transpose = random() % 2 == 0;
  for (const auto& strategy : strategies<matvec_strategy>) {
    CAPTURE(strategy.name, name(element_type_of<T>), rows, columns, a.shape.row_stride, a.shape.column_stride);
    const bool has_unit_stride = a.shape.row_stride == 1 || a.shape.column_stride == 1;
    if (strategy.id == matvec_strategy::blas &&
        (ctx.backend() == backend::cpu || std::is_integral_v<T> || !has_unit_stride))
      continue;
    y.stored.copy_from(y.host);
    matvec(ctx, transpose ? transposed(a.view()) : a.view(), x.stored, y.stored,
           {-2, beta.data(), transpose, strategy.id});
    CHECK(y.holds(expected));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("mat-vec is right on random shapes and layouts", "[dense]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  std::mt19937_64 random(1);
  for (int round = 0; round < 40; ++round) {
    const auto check = [&]<class T>(T) {
      const std::size_t most = random() % 2 == 0 ? 100 : 4099;
      check_matvec<T>(ctx, random, awkward_size(random, most), awkward_size(random, 409'900 / most));
    };
    check(float{});
    check(double{});
    check(std::int32_t{});
  }
}

TEST_CASE("each step that a large matrix takes is right in every type - on_cuda", "[dense][racecheck]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(3);
  const std::size_t processors = ctx.hardware().processors;
  // Just past what one wave of blocks takes at once: tall, narrow and wide steps, and then split columns.
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>(1301 * processors, 2),
                                      {449 * processors, 10},
                                      {37 * processors, 129},
                                      {3, 100'003}}) {
    check_matvec<float>(ctx, random, rows, columns, layout::by_row);
    check_matvec<double>(ctx, random, rows, columns, layout::by_row);
    check_matvec<std::int32_t>(ctx, random, rows, columns, layout::by_row);
  }
}

TEMPLATE_TEST_CASE("mat-vec is right on tall and on wide matrices", "[dense][heavy]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  std::mt19937_64 random(2);
  const std::size_t elements = ctx.backend() == backend::cuda ? 2'400'011 : 100'003;
  for (const std::size_t side : {1, 2, 3, 10, 32, 65, 128, 129, 1501}) {
    for (const layout order : {layout::by_row, layout::by_column}) {
      check_matvec<std::int32_t>(ctx, random, elements / side, side, order);
      check_matvec<std::int32_t>(ctx, random, side, elements / side, order);
    }
    check_matvec<double>(ctx, random, elements / side, side);
  }
}

TEST_CASE("mat-vec is right on short rows that outgrow the CPU's cache", "[dense]") {
  const context ctx = on_cpu::make();
  std::mt19937_64 random(4);
  check_matvec<double>(ctx, random, 110'003, 11, layout::by_row);
  check_matvec<float>(ctx, random, 23'003, 101, layout::by_row);
}

TEMPLATE_TEST_CASE("mat-vec never reads y where beta is 0, nor past a row", "[dense][racecheck]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer a(ctx, std::vector<float>{1, 2, 3, NAN, 4, 5, INFINITY});
  const buffer x(ctx, std::vector<float>{1, 10, 100});
  for (const auto& strategy : strategies<matvec_strategy>) {
    if (strategy.id == matvec_strategy::blas && ctx.backend() == backend::cpu) continue;
    auto y = poisoned<float>(ctx, 2);
    matvec(ctx, row_major(a, 2, 3, 4), x, y, {.strategy = strategy.id});
    CHECK(y.to_vector() == std::vector<float>{321, INFINITY});
  }
}

TEST_CASE("mismatched mat-vec arguments are named, with both shapes", "[dense]") {
  const context ctx = context::cpu();
  std::vector<float> six(6);
  std::vector<float> two(2);
  CHECK_THROWS_SAYING(matvec(ctx, as_matrix(six, 2, 3), std::vector<float>(4), two), argument_error,
                      "A is 2 x 3, but x has 4 elements and y has 2");
  CHECK_THROWS_SAYING(matvec(ctx, as_matrix(std::vector<int>(4), 2, 2), two, six), argument_error, "A holds int32");
  CHECK_THROWS_SAYING(matvec(ctx, row_major(six, 2, 2, 4), two, two), argument_error, "x and y overlap");
  CHECK_THROWS_SAYING(
      matvec(ctx, as_matrix(six, 2, 3), std::vector<float>(3), two, {.strategy = matvec_strategy::blas}),
      unsupported_error, "blas needs a GPU");
  CHECK_THROWS_SAYING(row_major(six, 2, 3, 2), argument_error, "the leading dimension is 2");
  CHECK_THROWS_SAYING(column_major(six, 3, 2, 4), argument_error, "6 elements do not hold");
}

}  // namespace heddle::test
