#include <cmath>

#include "datasets/keys.hpp"
#include "histogram/numpy_model.hpp"

namespace heddle::test {

TEMPLATE_TEST_CASE("weights are summed right on every distribution, from few bins to many", "[histogram]", on_cpu,
                   on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  std::vector<float> host_weights(60'013);
  for (std::size_t i = 0; i < host_weights.size(); ++i) host_weights[i] = static_cast<float>(i % 1000) / 64 - 3;
  const model_samples weights(ctx, host_weights);
  for (const std::uint32_t size : {1, 32, 2'500, 70'000}) {
    const model_axis bins = model_axis::integer(size);
    for (const auto& [shape, shape_name] : datasets::distributions) {
      CAPTURE(shape_name);
      const model_samples keys(ctx, datasets::make_keys({shape, host_weights.size(), 1, size + 1}));
      check_sums(ctx, {{keys.view(), bins.tested}}, weights.view(), weights.values,
                 model_keys(host_weights.size()).add_axis(bins, keys.values));
    }
  }
}

TEMPLATE_TEST_CASE("a weight that is not finite spoils only its own bin", "[histogram][racecheck]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer keys(ctx, std::vector{0, 1, 7, 2, 2, 3, 0});
  const buffer mask(ctx, std::vector<std::uint8_t>{1, 1, 1, 1, 1, 1, 0});
  const buffer weights(ctx, std::vector<double>{1e-300, NAN, NAN, INFINITY, 1, 0.1, NAN});
  for (const auto& strategy : strategies<weighted_strategy>) {
    CAPTURE(strategy.name);
    auto sums = poisoned<double>(ctx, 4);
    weighted_histogram(ctx, {{keys, axis::integer(4)}}, weights, sums, {.strategy = strategy.id, .mask = mask});
    CHECK(first_difference(sums.to_vector(), std::vector<double>{1e-300, NAN, INFINITY, 0.1}) == -1);
  }
}

TEMPLATE_TEST_CASE("sums of weights have the same bits on every run", "[histogram][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const bool is_gpu = ctx.backend() == backend::cuda;
  const auto host_keys = datasets::make_keys({.size = is_gpu ? 1U << 24 : 1U << 16, .rows = 1, .columns = 10});
  std::vector<double> host_weights(host_keys.size());
  std::vector<long double> expected(10);
  for (std::size_t i = 0; i < host_keys.size(); ++i) {
    expected[host_keys[i]] += host_weights[i] = std::exp(10 * datasets::random_fraction(4, i));
  }
  const buffer keys(ctx, host_keys);
  const buffer weights(ctx, host_weights);

  for (const auto& strategy : strategies<weighted_strategy>) {
    CAPTURE(strategy.name);
    const auto sum = [&] {
      auto sums = poisoned<double>(ctx, 10);
      weighted_histogram(ctx, {{keys, axis::integer(10)}}, weights, sums, {.strategy = strategy.id});
      return sums.to_vector();
    };
    const std::vector<double> first = sum();
    for (std::size_t bin = 0; bin < 10; ++bin) CHECK(std::abs(first[bin] / expected[bin] - 1) < 1e-12);
    for (int run = 1; strategy.reproducible && run < (is_gpu ? 50 : 5); ++run) CHECK(sum() == first);
  }
}

TEST_CASE("a captured weighted histogram accumulates at each replay - on_cuda", "[histogram]") {
  const context ctx = on_cuda::make();
  const buffer x(ctx, std::vector{0.1F, 0.6F, 0.7F, 9.0F});
  const std::vector<dimension> dimensions{{x, axis::from_edges(ctx, std::vector{0.0, 0.5, 1.0})}};
  const buffer weights(ctx, std::vector{1, 2, 3, 4});
  for (const auto& strategy : strategies<weighted_strategy>) {
    CAPTURE(strategy.name);
    auto sums = buffer<weighted_sum>::zeros(ctx, 2);
    auto dropped = buffer<std::uint64_t>::zeros(ctx, 1);
    ctx.synchronize();
    with_graph(
        [&](const context& captured) {
          weighted_histogram(captured, dimensions, weights, sums, {strategy.id, dropped.data(), true});
        },
        [](const auto& replay) {
          replay();
          replay();
        });
    CHECK(sums.to_vector() == std::vector<weighted_sum>{{2, 2}, {10, 26}});
    CHECK(dropped.read(0) == 2);
  }
}

}  // namespace heddle::test
