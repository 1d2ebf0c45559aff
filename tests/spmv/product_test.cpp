#include <limits>

#include "spmv/reference.hpp"

namespace heddle::test {
namespace {

/// Every strategy, as CSR and as COO, and a plan; each also transposed. `make_x` takes a length.
template <class T, class Offset, class MakeX>
void check_every_way(const context& ctx, const test_matrix<T, Offset>& matrix, MakeX make_x) {
  const buffer rows(ctx, matrix.pattern.row_indices());
  const auto csr = matrix.stored.view();
  const auto coo = as_coo(csr.rows, csr.columns, rows, csr.column_indices, csr.values);
  for (const bool transpose : {false, true}) {
    const std::vector<T> host_x = make_x(matrix.x_size(transpose));
    const auto check_strategies = [&](const auto& view, entry_order order) {
      for (const auto& strategy : strategies<spmv_strategy>) {
        CAPTURE(strategy.name, transpose, order, csr.rows, csr.values.size());
        const auto multiply = [&](const auto& x, auto& y, const scaling<T>& factors) {
          spmv(ctx, view, x, y, {factors.alpha, factors.beta, transpose, strategy.id});
        };
        if (serves(ctx, strategy.id, order)) {
          check_product(ctx, matrix, transpose, host_x, multiply);
        } else {
          CHECK_THROWS_AS(check_product(ctx, matrix, transpose, host_x, multiply), unsupported_error);
        }
      }
    };
    check_strategies(csr, transpose ? entry_order::scattered : entry_order::by_row);
    check_strategies(coo, entry_order::scattered);

    CAPTURE(transpose, csr.rows, csr.values.size());
    const spmv_plan plan(ctx, csr, {transpose});
    check_product(ctx, matrix, transpose, host_x,
                  [&](const auto& x, auto& y, const scaling<T>& factors) { spmv(ctx, plan, x, y, factors); });
  }
}

template <class T, class Offset = std::int32_t>
void check_pattern(const context& ctx, const sparse_pattern& pattern) {
  check_every_way(ctx, test_matrix<T, Offset>(ctx, pattern),
                  [](std::size_t size) { return small_integers<T>(size, 2); });
}

}  // namespace

TEMPLATE_TEST_CASE("products are right on every family of matrix", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const auto& kind : datasets::matrix_kinds) {
    CAPTURE(kind.name);
    check_pattern<float>(ctx, datasets::make_pattern(kind.id, 20'000));
  }
}

TEMPLATE_TEST_CASE("products are right on random mixes of row lengths", "[spmv]", on_cpu, on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  for (std::uint64_t seed = 1; seed <= 8; seed += 4) {
    CAPTURE(seed);
    check_pattern<float, std::int32_t>(ctx, with_row_lengths(awkward_lengths(seed), 70'001));
    check_pattern<double, std::int64_t>(ctx, with_row_lengths(awkward_lengths(seed + 1), 300));
    check_pattern<float, std::int64_t>(ctx, with_row_lengths(awkward_lengths(seed + 2), 5'000));
    check_pattern<double, std::int32_t>(ctx, with_row_lengths(awkward_lengths(seed + 3), 100'000));
  }
}

TEST_CASE("a plan tells columns apart by all 32 bits - on_cuda", "[spmv]") {
  const context ctx = on_cuda::make();
  const test_matrix<float> matrix(ctx, with_row_lengths(awkward_lengths(1), 40'000'000));
  const spmv_plan plan(ctx, matrix.stored.view());
  check_product(ctx, matrix, false, small_integers<float>(40'000'000, 2),
                [&](const auto& x, auto& y, const scaling<float>& factors) { spmv(ctx, plan, x, y, factors); });
}

TEMPLATE_TEST_CASE("products are right with no entries, no rows, one row or one column", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  check_pattern<double>(ctx, with_row_lengths(std::vector<std::size_t>(30'000), 7));
  check_pattern<double>(ctx, with_row_lengths({}, 7));
  check_pattern<double>(ctx, with_row_lengths({}, 0));
  check_pattern<double>(ctx, with_row_lengths({0, 0}, 0));
  check_pattern<double>(ctx, with_row_lengths({1}, 1));
  check_pattern<double>(ctx, with_row_lengths({30'001}, 30'001));
  check_pattern<double>(ctx, with_row_lengths(std::vector<std::size_t>(3'000, 1), 1));
}

TEMPLATE_TEST_CASE("an infinity in x reaches only the rows that use it", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const sparse_pattern pattern = datasets::make_pattern(datasets::matrix_kind::stencil5, 5'000);
  check_every_way(ctx, test_matrix<float>(ctx, pattern), [](std::size_t size) {
    auto x = small_integers<float>(size, 2);
    x.front() = x[size / 2] = x.back() = std::numeric_limits<float>::infinity();
    return x;
  });
}

TEMPLATE_TEST_CASE("complex products are right", "[spmv]", on_cpu, on_cuda, on_cuda_48kb) {
  using complex = cuda::std::complex<double>;
  const context ctx = TestType::make();
  const auto numbers = [](std::size_t size, std::uint64_t seed) {
    const auto parts = small_integers<double>(2 * size, seed);
    std::vector<complex> values(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = {parts[2 * i], parts[2 * i + 1]};
    return values;
  };
  const sparse_pattern pattern = with_row_lengths(awkward_lengths(3), 999);
  const test_matrix<complex> matrix(ctx, pattern, numbers(pattern.entries(), 1));
  check_product(ctx, matrix, false, numbers(999, 2), [&](const auto& x, auto& y, const scaling<complex>& factors) {
    spmv(ctx, matrix.stored.view(), x, y, {factors.alpha, factors.beta});
    CHECK_THROWS_SAYING(spmv(ctx, matrix.stored.view(), x, y, {.strategy = spmv_strategy::atomic}), unsupported_error,
                        "complex");
  });
}

TEMPLATE_TEST_CASE("the default gives the same bits on every run", "[spmv][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const std::size_t longest = ctx.backend() == backend::cuda ? 3'000'000 : 30'000;
  const sparse_pattern pattern = with_row_lengths({longest, 5, longest / 3, 0, longest / 7}, 40);
  const test_matrix<float> matrix(ctx, pattern, datasets::make_values<float>(pattern.entries(), 1));
  for (const bool transpose : {false, true}) {
    const buffer x(ctx, datasets::make_values<float>(matrix.x_size(transpose), 2));
    buffer<float> y(ctx, matrix.y_size(transpose));
    const auto check_repeats = [&](auto multiply) {
      multiply();
      const auto first = y.to_vector();
      for (int run = 1; run < 50; ++run) {
        multiply();
        REQUIRE(first_difference(y.to_vector(), first) == -1);
      }
    };
    check_repeats([&] { spmv(ctx, matrix.stored.view(), x, y, {.transpose = transpose}); });
    const spmv_plan plan(ctx, matrix.stored.view(), {transpose});
    check_repeats([&] { spmv(ctx, plan, x, y); });
  }
}

TEST_CASE("a captured product reads alpha from the device at each replay - on_cuda", "[spmv]") {
  const context ctx = on_cuda::make();
  const test_matrix<double> matrix(ctx, datasets::make_pattern(datasets::matrix_kind::bordered, 50'000));
  const spmv_plan plan(ctx, matrix.stored.view());
  const auto host_x = small_integers<double>(matrix.pattern.columns, 2);
  const buffer x(ctx, host_x);
  buffer<double> y(ctx, matrix.pattern.rows);
  buffer<double> alpha(ctx, 1);
  const auto check_replays = [&](const auto& replay) {
    for (const double factor : {1, 4}) {
      alpha.copy_from(std::vector{factor});
      replay();
      auto expected = matrix.times(host_x);
      for (double& element : expected) element *= factor;
      CHECK(first_difference(y.to_vector(), expected) == -1);
    }
  };

  for (const auto& strategy : strategies<spmv_strategy>) {
    if (!serves(ctx, strategy.id, entry_order::by_row)) continue;
    CAPTURE(strategy.name);
    with_graph(
        [&](const context& captured) {
          spmv(captured, matrix.stored.view(), x, y, {.alpha = alpha.data(), .strategy = strategy.id});
        },
        check_replays);
  }
  with_graph([&](const context& captured) { spmv(captured, plan, x, y, {.alpha = alpha.data()}); }, check_replays);
}

TEST_CASE("products are right past 2^31 entries - on_cuda", "[spmv][.huge]") {
  const context ctx = on_cuda::make();
  constexpr std::size_t rows = (1 << 21) + (1 << 10);
  constexpr std::size_t length = 1024;
  std::vector<std::int64_t> offsets(rows + 1);
  for (std::size_t row = 0; row <= rows; ++row) offsets[row] = static_cast<std::int64_t>(row * length);
  const auto repeated = [&]<class T>(const std::vector<T>& row) {
    buffer<T> all(ctx, rows * length);
    ctx.copy_bytes(all.data(), row.data(), length * sizeof(T));
    for (std::size_t done = length; done < all.size(); done *= 2) {
      ctx.copy_bytes(all.data() + done, all.data(), std::min(done, all.size() - done) * sizeof(T));
    }
    return all;
  };
  const std::vector<float> ones(length, 1);
  const csr_matrix<float, std::int64_t> matrix{
      rows, length, {ctx, offsets}, repeated(with_row_lengths({length}, length).indices), repeated(ones)};
  const buffer x(ctx, ones);
  const auto check = [&](auto multiply) {
    auto y = poisoned<float>(ctx, rows);
    multiply(y);
    CHECK(first_difference(y.to_vector(), std::vector<float>(rows, length)) == -1);
  };

  for (const auto& strategy : strategies<spmv_strategy>) {
    CAPTURE(strategy.name);
    if (serves(ctx, strategy.id, entry_order::by_row)) {
      check([&](auto& y) { spmv(ctx, matrix.view(), x, y, {.strategy = strategy.id}); });
    }
  }
  check([&](auto& y) { spmv(ctx, spmv_plan(ctx, matrix.view()), x, y); });
}

TEST_CASE("a product's bad arguments are named", "[spmv]") {
  const context ctx = context::cpu();
  const test_matrix<float> matrix(ctx, with_row_lengths({1, 2}, 3));
  auto view = matrix.stored.view();
  std::vector<float> two(2);
  std::vector<float> three(3);
  CHECK_THROWS_SAYING(spmv(ctx, view, two, two), argument_error, "x has 2 elements but the product needs 3");
  CHECK_THROWS_SAYING(spmv(ctx, view, two, two, {.transpose = true}), argument_error, "y has 2 elements");
  CHECK_THROWS_SAYING(spmv(ctx, view, three, as_span(three).last(2)), argument_error, "x and y overlap");
  view.values = view.values.first(2);
  CHECK_THROWS_SAYING(spmv(ctx, view, three, two), argument_error, "values has 2 elements but column_indices has 3");
  view.rows = 3;
  CHECK_THROWS_SAYING(spmv(ctx, view, three, three), argument_error, "3 rows need 4");
}

}  // namespace heddle::test
