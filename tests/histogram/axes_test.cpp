#include <cmath>
#include <limits>

#include "histogram/numpy_model.hpp"

namespace heddle::test {
namespace {

using counts_type = std::vector<std::uint64_t>;

template <class T>
void check_literal(const context& ctx, const std::vector<T>& host, const axis& bins, const counts_type& expected) {
  const buffer x(ctx, host);
  check_every_strategy<std::uint32_t>(
      ctx, host.size(), expected, [&](auto& counts, auto options) { histogram(ctx, {{x, bins}}, counts, options); });
}

void check_around_edges(const context& ctx, const model_axis& bins) {
  for (const element_type type : sample_types) check_axis(ctx, bins, around_edges(bins, type).elements());
}

}  // namespace

TEMPLATE_TEST_CASE("regular axes give the counts that NumPy prints", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  check_literal<std::int8_t>(ctx, {-60, -1, 10, 63}, axis::regular(4, -60, 64), {1, 1, 1, 1});
  check_literal<double>(ctx, {2, 2}, axis::regular(3, 2, 2), {0, 2, 0});
  check_literal<float>(ctx, {-1, 0, 1, 2, NAN, INFINITY}, axis::regular(2, 0, 1).with_flow(), {1, 1, 1, 3});

  std::vector<int> hundred(100);
  std::iota(hundred.begin(), hundred.end(), 0);
  check_literal(ctx, hundred, axis::regular(100, 0, 100), counts_type(100, 1));

  std::vector<std::int16_t> every(65'536);
  for (std::size_t i = 0; i < every.size(); ++i) every[i] = static_cast<std::int16_t>(i);
  check_axis(ctx, model_axis::regular(100, -32'768, 32'767), every);

  // A fused multiply-add would move some of these edges.
  const std::vector<double> evenly = model_axis::regular(1000, 0, 0.99).edges;
  check_literal(ctx, evenly, axis::regular(10, 0, 0.99), {100, 100, 101, 99, 100, 101, 100, 99, 100, 101});
  check_literal(ctx, std::vector<float>(evenly.begin(), evenly.end()), axis::regular(10, 0, 0.99),
                {101, 100, 100, 100, 99, 101, 99, 101, 100, 99});
}

TEMPLATE_TEST_CASE("a point on the top edge of every axis is in the last bin", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer top(ctx, std::vector{0.7});
  const buffer whole(ctx, std::vector<std::uint8_t>{255});
  const std::vector<dimension> dimensions{{top, axis::regular(3, 0.1, 0.7)},
                                          {whole, axis::regular(5, 0, 255)},
                                          {top, axis::from_edges(ctx, std::vector{0.0, 0.5, 0.7})},
                                          {whole, axis::regular(4, 247, 255)}};
  counts_type expected(120);
  expected.back() = 1;
  check_every_strategy<std::uint32_t>(ctx, 1, expected,
                                      [&](auto& counts, auto options) { histogram(ctx, dimensions, counts, options); });
}

TEMPLATE_TEST_CASE("samples on and beside every edge fall as in NumPy", "[histogram][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const model_axis& bins : {
           model_axis::regular(64, 0, 255),
           model_axis::regular(100, 0, 255),
           model_axis::regular(256, -32'768, 32'768),
           model_axis::regular(4, 0, 0x1p32),
           model_axis::regular(2, -0x1p32, 0x1p32),
           model_axis::regular(1000, -0.001, 0.003),
           model_axis::regular(777, -3e300, 1e305),
           model_axis::regular(50, 0, 1e-310),                    // subnormal steps
           model_axis::regular(300, 1.7e18, 1.7e18 + 1'000'000),  // nanosecond clocks: 13 ulps a bin
           model_axis::regular(300, 1.7e18, 1.7e18 + 300'000),    // 4 ulps
           model_axis::regular(300, 1, 1 + 0x1p-46),              // fewer values than bins
           model_axis::integer(256, -128),
           model_axis::integer(7, (std::int64_t{1} << 32) - 3),
           model_axis::integer(3, -(std::int64_t{1} << 51)),
           model_axis::from_edges(ctx, {-infinity, -1, 0, 0, 1e-3, 127, 127, infinity}),
           model_axis::from_edges(ctx, {3, 5, 5}),
       }) {
    check_around_edges(ctx, bins);
    check_around_edges(ctx, bins.with_flow());
  }

  std::mt19937_64 random(1);
  for (int round = 0; round < 24; ++round) {
    check_around_edges(ctx, random_axis(ctx, random, 300));
    const double scale = std::ldexp(1, static_cast<int>(random() % 100) - 50);
    std::normal_distribution<double> normal(0, scale);
    const double low = normal(random);
    const double width = std::ldexp(scale, -static_cast<int>(random() % 48)) * 1.37;
    check_around_edges(ctx, model_axis::regular(1 + random() % 200, low, low + width));
  }
}

TEMPLATE_TEST_CASE("one to four dimensions of mixed types count and sum as in NumPy", "[histogram]", on_cpu, on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  std::mt19937_64 random(2);
  for (std::size_t round = 0; round < 24; ++round) {
    CAPTURE(round);
    const std::size_t rank = 1 + round % max_dimensions;
    const std::size_t size = random() % (std::size_t{16} << round / 2);
    const auto draw = [&](const model_axis& bins, element_type type) {
      return model_samples(ctx, random_samples(random, bins, type, size).elements());
    };
    std::vector<model_samples> columns;
    std::vector<dimension> dimensions;
    model_keys expected(size);
    for (std::size_t i = 0; i < rank; ++i) {
      const model_axis bins = random_axis(ctx, random, std::size_t{1} << 18 / rank);
      const model_samples& x = columns.emplace_back(draw(bins, sample_types[random() % sample_types.size()]));
      dimensions.push_back({x.view(), bins.tested});
      expected.add_axis(bins, x.values);
    }
    const model_samples mask = draw(model_axis::integer(3, -1), element_type_of<std::int8_t>);
    const bool is_masked = round % 3 == 0;
    if (is_masked) expected.add_mask(mask.values);
    const auto mask_view = is_masked ? std::optional<sample_view>(mask.view()) : std::nullopt;
    check_counts(ctx, dimensions, expected, mask_view);

    const model_samples weights = draw(model_axis::integer(200, -50), sample_types[round % 8]);
    check_sums(ctx, dimensions, weights.view(), weights.values, expected, mask_view);
  }
}

TEST_CASE("an axis that cannot be is refused with its cause", "[histogram]") {
  const context ctx = context::cpu();
  CHECK_THROWS_SAYING(axis::regular(0, 0, 1), argument_error, "bins, not 0");
  CHECK_THROWS_SAYING(axis::regular(max_bins + 1, 0, 1), argument_error, "bins, not 1073741825");
  CHECK_THROWS_SAYING(axis::regular(3, 2, 1.5), argument_error, "from 2 to 1.5 runs backwards");
  CHECK_THROWS_SAYING(axis::regular(3, 0, NAN), argument_error, "no finite width");
  CHECK_THROWS_SAYING(axis::regular(3, -1e308, 1e308), argument_error, "no finite width");
  CHECK_THROWS_SAYING(axis::regular(3, 0, 5e-324), argument_error, "too narrow");
  CHECK_THROWS_SAYING(axis::integer(3, INT64_MAX), argument_error, "2^51");
  CHECK_THROWS_SAYING(axis::from_edges(ctx, std::vector{1.0}), argument_error, "at least 2 edges");
  CHECK_THROWS_SAYING(axis::from_edges(ctx, std::vector{1.0, 3.0, 2.0}), argument_error, "edge 1 is 3 and edge 2 is 2");
  CHECK_THROWS_SAYING(axis::from_edges(ctx, std::vector<double>{1, NAN}), argument_error, "edge 1 is nan");
}

}  // namespace heddle::test
