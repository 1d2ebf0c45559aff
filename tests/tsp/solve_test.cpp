#include <numbers>

#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include "datasets/cities.hpp"
#include "tsp/reference.hpp"

namespace heddle::test {
namespace {

using Catch::Matchers::WithinAbs;

template <class T>
tour solve(const context& ctx, const std::vector<T>& host, const tsp_options& options = {}) {
  const auto cities = static_cast<std::size_t>(std::sqrt(host.size()));
  return solve_tsp(ctx, as_matrix(buffer(ctx, host), cities, cities), options);
}

/// The exhaustive strategies are left out where they would be slow.
template <class T>
void check_strategies(const context& ctx, const std::vector<T>& host, std::size_t cities, tsp_options options) {
  const plain_instance plain{cities, {host.begin(), host.end()}};
  const double expected = plain.shortest(options);
  for (const auto& strategy : strategies<tsp_strategy>) {
    CAPTURE(strategy.name, cities, name(element_type_of<T>), options.open, options.start.has_value(),
            options.end.has_value());
    const std::size_t most =
        (strategy.id == tsp_strategy::transform_reduce ? 8 : 9) + (ctx.backend() == backend::cuda ? 4 : 0);
    if (cities > most && strategy.id != tsp_strategy::held_karp && strategy.id != tsp_strategy::automatic) continue;
    options.strategy = strategy.id;
    plain.check(solve(ctx, host, options), options, expected);
  }
}

void check_random_instances(const context& ctx, std::mt19937_64& random, std::size_t cities) {
  check_strategies(ctx, random_distances<float>(random, cities), cities, random_ends(random, cities));
  check_strategies(ctx, random_distances<double>(random, cities), cities, random_ends(random, cities));
  check_strategies(ctx, random_distances<std::int32_t>(random, cities), cities, random_ends(random, cities));
}

/// Edges cost more than 1000, but for those of one random tour, which cost 1.
template <class T>
void check_planted_tour(const context& ctx, std::size_t cities, bool is_symmetric,
                        tsp_strategy strategy = tsp_strategy::automatic) {
  CAPTURE(cities, is_symmetric);
  std::vector<int> planted(cities);
  std::iota(planted.begin(), planted.end(), 0);
  std::shuffle(planted.begin() + 1, planted.end(), std::mt19937_64(cities));
  auto host = datasets::make_distances<T>(cities, 1, 2, is_symmetric ? 0 : 100);
  for (T& distance : host) distance += 1000;
  for (std::size_t i = 0; i < cities; ++i) {
    host[planted[i] * cities + planted[(i + 1) % cities]] = 1;
    if (is_symmetric) host[planted[(i + 1) % cities] * cities + planted[i]] = 1;
  }
  const plain_instance plain{cities, {host.begin(), host.end()}};
  plain.check(solve(ctx, host, {.strategy = strategy}), {}, static_cast<double>(cities));
}

}  // namespace

TEMPLATE_TEST_CASE("every strategy finds the shortest tour or path of up to 9 cities", "[tsp]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  std::mt19937_64 random(1);
  for (std::size_t cities = 0; cities <= 9; ++cities) {
    for (int round = 0; round < 5; ++round) check_random_instances(ctx, random, cities);
  }
  check_strategies(ctx, datasets::make_distances<std::uint16_t>(9), 9, {});
}

TEMPLATE_TEST_CASE("every strategy finds the shortest tour or path of 10 cities and more", "[tsp][heavy]", on_cpu,
                   on_cuda) {
  const context ctx = TestType::make();
  std::mt19937_64 random(2);
  for (std::size_t cities = 10; cities <= 13; ++cities) {
    for (int round = 0; round < 2; ++round) check_random_instances(ctx, random, cities);
  }
  check_strategies(ctx, random_distances<std::int64_t>(random, 15), 15, {});
}

TEMPLATE_TEST_CASE("real distances are not rounded, and a path's start is free", "[tsp][racecheck]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer grid(ctx, std::vector{0, 0, 0, 1, 0, 2, 1, 0, 1, 1, 1, 2, 2, 0, 2, 1, 2, 2});
  const std::vector four{0, 4, 4, 10, 4, 0, 8, 5, 4, 8, 0, 3, 10, 5, 3, 0};
  for (const auto& strategy : strategies<tsp_strategy>) {
    CAPTURE(strategy.name);
    CHECK_THAT(solve_tsp(ctx, coordinates(as_matrix(grid, 9, 2)), {.strategy = strategy.id}).length,
               WithinAbs(8 + std::numbers::sqrt2, 1e-14));
    const tour free = solve(ctx, four, {.open = true, .strategy = strategy.id});
    CHECK(free.length == 11);
    CHECK((free.order == std::vector{1, 0, 2, 3} || free.order == std::vector{3, 2, 0, 1}));
    CHECK(solve(ctx, four, {.open = true, .start = 0, .strategy = strategy.id}).length == 12);
  }
}

TEMPLATE_TEST_CASE("sums are exact or refused", "[tsp]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  // One way round is shorter by 1, which a float would not see.
  constexpr int big = INT32_MAX;
  CHECK(solve(ctx, std::vector{0, big, big, big, 0, big, big, big - 1, 0}).length == 3.0 * big - 1);

  constexpr std::int64_t huge = INT64_MAX;
  CHECK(solve(ctx, std::vector<std::int64_t>{0, huge, 1, 2, 0, huge, huge, 4, 0}).length == 7);
  CHECK_THROWS_SAYING(solve(ctx, std::vector<std::int64_t>{0, huge, 1, 0}), argument_error, "could overflow");
  CHECK_THROWS_SAYING(solve(ctx, std::vector<std::int64_t>{0, -huge, 1, 0}), argument_error, "could overflow");
  CHECK(solve(ctx, std::vector<float>(16, 0x1p127F)).length == 0x1p129);
  CHECK_THROWS_SAYING(solve(ctx, std::vector<double>(16, 1e308)), argument_error, "could overflow");
}

TEST_CASE("searches past 2^32 orders, and layers of every width, find a planted tour - on_cuda", "[tsp][heavy]") {
  const context ctx = on_cuda::make();
  check_planted_tour<float>(ctx, 14, false, tsp_strategy::transform_reduce);
  check_planted_tour<float>(ctx, 16, false, tsp_strategy::exhaustive_atomic);
  check_planted_tour<double>(ctx, 26, false);
  check_planted_tour<float>(ctx, 27, true);
  check_planted_tour<double>(ctx, 27, true);
}

TEST_CASE("32 symmetric and 30 asymmetric cities fit in 80 GB, which is then free again - on_cuda", "[tsp][.huge]") {
  const context ctx = on_cuda::make();
  const std::size_t before = ctx.available_memory();
  check_planted_tour<float>(ctx, 32, true);
  check_planted_tour<float>(ctx, 30, false);
  check_planted_tour<double>(ctx, 30, true);
  CHECK(ctx.available_memory() + (std::size_t{3} << 29) > before);
}

TEMPLATE_TEST_CASE("a table that cannot fit is refused with its size and the limit", "[tsp]", on_cpu, on_cuda) {
  const context plain = TestType::make();
  CHECK_THROWS_SAYING(solve(plain, std::vector<float>(48 * 48)), out_of_memory, "48 cities need at least 10^6 GB");
  CHECK_THROWS_SAYING(check_tsp_size(plain, 1'000'000), out_of_memory, "Concorde");
  CHECK_THROWS_SAYING(check_tsp_size(plain, 22, {.strategy = tsp_strategy::exhaustive}), unsupported_error,
                      "at most 21 cities, not 22");

  // The limit that it names is true: that many cities fit, in about that much.
  for (const double skew : {0, 100}) {
    const auto meter = std::make_shared<metered_memory>(plain);
    const context ctx = TestType::make(meter);
    const tsp_options options{.memory_limit = 1'500'000};
    CHECK_THROWS_SAYING(solve(ctx, datasets::make_distances<float>(19, 1, 1, skew), options), out_of_memory,
                        "the most that fit is 17");
    CHECK(solve(ctx, datasets::make_distances<float>(17, 1, 1, skew), options).status == tour_status::solved);
    CHECK(meter->peak <= options.memory_limit);
    CHECK(meter->held == 0);
  }
}

TEMPLATE_TEST_CASE("a search reports its progress, and can be cancelled", "[tsp][heavy]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const auto& strategy : strategies<tsp_strategy>) {
    CAPTURE(strategy.name);
    std::vector<double> reports;
    const auto listen = [&](bool go_on) {
      return tsp_options{.strategy = strategy.id, .progress = [&reports, go_on](double done) {
                           reports.push_back(done);
                           return go_on;
                         }};
    };
    CHECK(solve(ctx, datasets::make_distances<float>(10, 1, 1, 50), listen(true)).status == tour_status::solved);
    CHECK(std::ranges::is_sorted(reports));
    CHECK(reports.back() == 1);

    reports.clear();
    const tour cancelled = solve(ctx, datasets::make_distances<float>(21), listen(false));
    CHECK(cancelled.status == tour_status::cancelled);
    CHECK(cancelled.order.empty());
    REQUIRE(reports.size() == 1);
    CHECK(reports.front() < 0.01);
  }
}

TEST_CASE("bad instances are refused with their cause", "[tsp]") {
  const context ctx = context::cpu();
  const std::vector<double> six{0, 1, 2, NAN, 4, 5};
  const std::vector four(4, 1);
  CHECK_THROWS_SAYING(solve_tsp(ctx, as_matrix(six, 3, 2)), argument_error, "3 x 2, not square");
  CHECK_THROWS_SAYING(solve_tsp(ctx, coordinates(as_matrix(six, 3, 2))), argument_error,
                      "city 1 to city 2 is not finite");
  CHECK_THROWS_SAYING(solve(ctx, std::vector<float>{0, 1, -INFINITY, 0}), argument_error,
                      "city 1 to city 0 is NaN or minus");
  CHECK_THROWS_SAYING(solve(ctx, four, {.start = 2}), argument_error, "start is 2, but there are 2 cities");
  CHECK_THROWS_SAYING(solve(ctx, four, {.end = 1}), argument_error, "a closed tour has no end");
  CHECK_THROWS_SAYING(solve(ctx, four, {.open = true, .start = 1, .end = 1}), argument_error, "both 1");
  CHECK_THROWS_SAYING(solve_tsp(ctx, cuda::std::mdspan(four.data(), 4, 1, 1)), argument_error, "solve_tsp_batch");
}

}  // namespace heddle::test
