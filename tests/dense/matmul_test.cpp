#include <cmath>

#include "dense/reference.hpp"

namespace heddle::test {
namespace {

/// Runs `product` by each strategy that the back end and the layouts allow.
template <class Product>
void for_each_strategy(const context& ctx, Product product, bool suits_blas = true) {
  for (const auto& strategy : strategies<matmul_strategy>) {
    CAPTURE(strategy.name);
    if (strategy.id == matmul_strategy::blas && ctx.backend() == backend::cpu) {
      CHECK_THROWS_SAYING(product(strategy.id), unsupported_error, "blas needs a GPU");
    } else if (strategy.id != matmul_strategy::blas || suits_blas) {
      product(strategy.id);
    }
  }
}

template <class C, class A = C, class B = A>
void check_matmul(const context& ctx, std::mt19937_64& random, std::size_t m, std::size_t k, std::size_t n,
                  layout order = layout::any) {
  test_matrix<A> a(ctx, random, m, k, order);
  test_matrix<B> b(ctx, random, k, n, order);
  test_matrix<C> c(ctx, random, m, n, order);
  const buffer alpha(ctx, std::vector{static_cast<C>(-3)});
  const auto beta = static_cast<C>(random() % 2 * 5);
  const auto expected = c.updated(datasets::plain_product<C>(a.on_host(), b.on_host()), alpha.read(0), beta);
  const matmul_options<C> options{random() % 2 == 0 ? scalar<C>(alpha.data()) : scalar<C>(alpha.read(0)), beta,
                                  random() % 2 == 0, random() % 2 == 0};
  const auto has_unit_stride = [](const matrix_shape& shape) {
    return shape.row_stride == 1 || shape.column_stride == 1;
  };

  CAPTURE(name(element_type_of<A>), name(element_type_of<B>), name(element_type_of<C>), m, k, n);
  for_each_strategy(
      ctx,
      [&](matmul_strategy strategy) {
        c.stored.copy_from(c.host);
        matmul(ctx, options.transpose_a ? transposed(a.view()) : a.view(),
               options.transpose_b ? transposed(b.view()) : b.view(), c.view(),
               {options.alpha, beta, options.transpose_a, options.transpose_b, strategy});
        CHECK(c.holds(expected));
      },
      std::is_integral_v<C> || (has_unit_stride(a.shape) && has_unit_stride(b.shape) && has_unit_stride(c.shape)));
}

/// `shape()` gives m, k and n.
template <class Shape>
void check_every_type(const context& ctx, std::mt19937_64& random, Shape shape) {
  const auto check = [&]<class C, class A, class B>(C, A, B) {
    const auto [m, k, n] = shape();
    check_matmul<C, A, B>(ctx, random, m, k, n);
  };
  check(float{}, float{}, float{});
  check(double{}, double{}, double{});
  check(std::int32_t{}, std::int32_t{}, std::int32_t{});
  check(std::int32_t{}, std::int8_t{}, std::uint8_t{});
  check(std::int8_t{}, std::int64_t{}, std::int16_t{});
  check(std::int64_t{}, std::int32_t{}, std::uint32_t{});
  check(std::uint64_t{}, std::int64_t{}, std::int64_t{});
}

template <class C, class A>
void check_literal(const context& ctx, const std::vector<A>& host_a, const std::vector<A>& host_b, std::size_t side,
                   const std::vector<C>& expected) {
  const buffer a(ctx, host_a);
  const buffer b(ctx, host_b);
  for_each_strategy(ctx, [&](matmul_strategy strategy) {
    auto c = poisoned<C>(ctx, side * side);
    matmul(ctx, as_matrix(a, side, a.size() / side), as_matrix(b, b.size() / side, side), as_matrix(c, side, side),
           {.strategy = strategy});
    CHECK(c.to_vector() == expected);
  });
}

using sizes = std::array<std::size_t, 3>;

}  // namespace

TEMPLATE_TEST_CASE("mat-mul is exact on random shapes, layouts and types", "[dense]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  std::mt19937_64 random(1);
  for (int round = 0; round < (ctx.backend() == backend::cuda ? 30 : 12); ++round) {
    check_every_type(ctx, random, [&] {
      sizes shape{awkward_size(random, 1031), awkward_size(random, 129), awkward_size(random, 33)};
      std::ranges::shuffle(shape, random);
      return shape;
    });
  }
}

TEST_CASE("each shape of tile is right - on_cuda", "[dense][racecheck]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(2);
  // The three depths of a narrow product, and then tiny, small and large tiles.
  for (const sizes& shape :
       {sizes{523, 7, 9}, {523, 11, 13}, {523, 13, 61}, {523, 16, 64}, {13, 1031, 11}, {37, 257, 67}, {1409, 35, 769}})
    check_every_type(ctx, random, [&] { return shape; });
}

TEST_CASE("products of many tiles are right in every type - on_cuda", "[dense][heavy]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(3);
  check_every_type(ctx, random, [] { return sizes{1409, 131, 1031}; });
  check_every_type(ctx, random, [] { return sizes{4111, 19, 4099}; });
}

TEST_CASE("deep and tall products are right in every type - on_cuda", "[dense][heavy]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(4);
  check_every_type(ctx, random, [] { return sizes{7, 300'007, 5}; });
  check_every_type(ctx, random, [] { return sizes{100'003, 7, 9}; });
}

TEST_CASE("products are right past 65,535 tiles of rows, and of columns - on_cuda", "[dense][heavy]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(5);
  check_matmul<std::int32_t, std::int8_t>(ctx, random, 9'000'001, 17, 2, layout::by_row);
  check_matmul<float>(ctx, random, 2, 3, 9'000'001, layout::by_row);
}

TEMPLATE_TEST_CASE("integer products widen or wrap as the output's type says", "[dense]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  check_literal<std::int32_t, std::int8_t>(ctx, {30, 0, 0, 4}, {5, 0, 0, 4}, 2, {150, 0, 0, 16});
  check_literal<std::int8_t, std::int8_t>(ctx, {30, 0, 0, 4}, {5, 0, 0, 4}, 2, {-106, 0, 0, 16});
  check_literal<std::int64_t, std::int32_t>(ctx, {INT32_MIN, INT32_MIN}, {INT32_MIN, INT32_MIN}, 1, {INT64_MIN});

  const std::vector<std::int8_t> lowest(1 << 18, -128);
  check_literal<std::int64_t>(ctx, lowest, lowest, 1, {std::int64_t{1} << 32});
  check_literal<std::int32_t>(ctx, lowest, lowest, 1, {0});
  // Every byte's products pass 2^31, in a tile for the tensor cores.
  const std::vector<std::int32_t> minus_ones(17 * 40'000, -1);
  check_literal<std::int32_t>(ctx, minus_ones, minus_ones, 17, std::vector(17 * 17, 40'000));
}

TEMPLATE_TEST_CASE("floats keep all of their bits, and their infinities to themselves", "[dense]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  constexpr std::size_t side = 130;
  std::vector<float> fine(side * side, 1 + 0x1p-23F);
  std::vector<float> identity(side * side);
  for (std::size_t i = 0; i < side; ++i) identity[i * side + i] = 1;
  check_literal<float>(ctx, fine, identity, side, fine);
  check_literal<float, float>(ctx, {1, 2, INFINITY, 1}, {1, 1, 1, 2}, 2, {3, 5, INFINITY, INFINITY});
}

TEMPLATE_TEST_CASE("an empty inner dimension leaves beta C", "[dense]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer<double> none(ctx, 0);
  const std::vector<double> before{1, 2, 3, 4, 5, 6, 7, 8, 9};
  buffer c(ctx, before);
  for_each_strategy(ctx, [&](matmul_strategy strategy) {
    matmul(ctx, as_matrix(none, 3, 0), as_matrix(none, 0, 3), as_matrix(c, 3, 3), {.beta = 1, .strategy = strategy});
    CHECK(c.to_vector() == before);
  });
}

TEST_CASE("a captured product multiplies what the arrays hold at each replay - on_cuda", "[dense]") {
  const context ctx = on_cuda::make();
  std::mt19937_64 random(4);
  test_matrix<std::int32_t> a(ctx, random, 19, 700);
  test_matrix<std::int32_t> b(ctx, random, 700, 23);
  test_matrix<std::int32_t> c(ctx, random, 19, 23);
  const auto expected = c.updated(datasets::plain_product<std::int32_t>(a.on_host(), b.on_host()), 1, 0);
  for_each_strategy(ctx, [&](matmul_strategy strategy) {
    const auto product = [&](const context& on) { matmul(on, a.view(), b.view(), c.view(), {.strategy = strategy}); };
    product(ctx);  // which loads cuBLAS
    c.stored.copy_from(c.host);
    with_graph(product, [](const auto& replay) { replay(); });
    CHECK(c.holds(expected));
  });
}

TEST_CASE("mismatched mat-mul arguments are named, with both shapes", "[dense]") {
  const context ctx = context::cpu();
  const std::vector<float> six(6);
  std::vector<float> four(4);
  const auto a = as_matrix(six, 2, 3);
  CHECK_THROWS_SAYING(matmul(ctx, a, a, as_matrix(four, 2, 2)), argument_error, "a 2 x 3 matrix by a 2 x 3 one");
  CHECK_THROWS_SAYING(matmul(ctx, a, a, as_matrix(four, 1, 4), {.transpose_b = true}), argument_error,
                      "the product is 2 x 2 but C is 1 x 4");
  CHECK_THROWS_SAYING(matmul(ctx, a, as_matrix(std::vector<int>(6), 3, 2), as_matrix(four, 2, 2)), argument_error,
                      "float32, int32 and float32");
  CHECK_THROWS_SAYING(matmul(ctx, as_matrix(four, 2, 2), row_major(six, 2, 2, 3), as_matrix(four, 2, 2)),
                      argument_error, "A and C overlap");
}

}  // namespace heddle::test
