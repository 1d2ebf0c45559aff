#include <bit>

#include <heddle/tsp.hpp>

#include "catalogue/catalogue.hpp"

namespace heddle::catalogue {
namespace {

/// `size` stands for Held-Karp's sets of cities. Past ten cities, only it is quick.
template <class T>
std::vector<contender> solve(operands& data, std::size_t size) {
  const std::size_t cities = std::bit_width(size);
  const auto distances = as_matrix(data.input<T>("distances", cities * cities, {1000}), cities, cities);
  const auto length = data.output<double>("length", 1, visibility::hidden);
  const auto by = [=, &data](tsp_strategy strategy) {
    const tour best = solve_tsp(data.ctx, distances, {.strategy = strategy});
    data.ctx.copy_bytes(length.data(), &best.length, sizeof(double));
    data.ctx.synchronize();
  };
  return cities <= 10 ? contenders_for<tsp_strategy>(by) : only([=] { by(tsp_strategy::automatic); });
}

template <class T>
std::vector<contender> solve_batch(operands& data, std::size_t size) {
  constexpr std::size_t cities = 10;
  const std::size_t count = size / (cities * cities);
  const cuda::std::mdspan routes(data.input<T>("distances", count * cities * cities, {1000}).data(), count, cities,
                                 cities);
  const auto orders = data.output<std::int32_t>("orders", count * cities);
  const auto summaries = data.output<tour_summary>("summaries", count);
  return only([=, &data] { solve_tsp_batch(data.ctx, routes, orders, summaries); });
}

}  // namespace

std::vector<call> tsp_calls() {
  constexpr std::size_t usual = 1'000'000;
  return {{of_type<float>("solve_tsp"), solve<float>, usual, true},
          {of_type<std::int64_t>("solve_tsp"), solve<std::int64_t>, usual, true},
          {of_type<float>("solve_tsp_batch"), solve_batch<float>, usual},
          {of_type<double>("solve_tsp_batch"), solve_batch<double>, usual}};
}

}  // namespace heddle::catalogue
