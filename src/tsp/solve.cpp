#include <array>
#include <cmath>
#include <cstdio>
#include <string>

#include <heddle/tsp.hpp>

#include "tsp/instance.hpp"
#include "tsp/strategies.hpp"

namespace heddle {
namespace {

using namespace detail;

// Up to these sizes, scoring every order takes less time than Held-Karp's steps.
constexpr std::size_t most_exhaustive_on_gpu = 11;
constexpr std::size_t most_exhaustive_on_cpu = 8;

/// A smaller table is not worth asking how much memory is free.
constexpr double small_table_bytes = 1 << 26;

std::size_t stops_of(std::size_t cities, const tsp_options& options) {
  return cities == 0 ? 0 : cities - tour_ends::of(options.open, options.start, options.end, cities).count();
}

std::string in_gigabytes(double log_bytes) {
  const double exponent = log_bytes / std::log(10) - 9;
  std::array<char, 32> text{};
  if (exponent < 6) {
    std::snprintf(text.data(), text.size(), exponent < 3 ? "%.3g GB" : "%.0f GB", std::pow(10, exponent));
  } else {
    std::snprintf(text.data(), text.size(), "10^%.0f GB", std::floor(exponent));
  }
  return text.data();
}

/// Returns whether the table is a large one.
bool check_table_fits(const context& ctx, std::size_t cities, const tsp_options& options, bool is_symmetric,
                      std::size_t cost_bytes) {
  const std::size_t stops = stops_of(cities, options);
  const double needed = log_held_karp_bytes(stops, is_symmetric, cost_bytes);
  const bool is_large = needed > std::log(small_table_bytes);
  if (!is_large && options.memory_limit == 0) return false;
  const std::size_t room =
      std::min(ctx.available_memory(), options.memory_limit != 0 ? options.memory_limit : SIZE_MAX);
  const double log_room = std::log(static_cast<double>(room));

  std::size_t most = max_stops;
  while (most > 0 && log_held_karp_bytes(most, is_symmetric, cost_bytes) > log_room) --most;
  if (stops <= most) return is_large;
  throw out_of_memory(cities, " cities need at least ", in_gigabytes(needed), " of memory, and there are ",
                      in_gigabytes(log_room), "; the most that fit is ", most + cities - stops,
                      cities > 30 ? ". Past about 30, use a branch-and-cut solver such as Concorde" : "");
}

/// Refuses distances that make no sense, and returns whether they have to be summed in double.
bool survey(const instance& problem) {
  unsigned all = 0;
  for (int from = 0; from <= problem.stops(); ++from) {
    for (int to = 0; to <= problem.stops(); ++to) {
      const unsigned flags = problem.flags_of(problem.cost(from, to));
      all |= flags;
      if (flags <= edge_flags::needs_double) continue;
      throw argument_error("the distance from city ", problem.source_of(from), " to city ", problem.target_of(to),
                           flags == edge_flags::overflows     ? " is so large that a sum could overflow"
                           : problem.distances.is_coordinates ? " is not finite"
                                                              : " is NaN or minus infinity");
    }
  }
  return all != 0;
}

template <class Cost>
stop_order best_order(const context& ctx, const instance& problem, const tsp_options& options) {
  route<Cost> costs{};
  costs.fill(problem.stops(), [&](int from, int to) { return problem.cost(from, to); });
  switch (choose_tsp_strategy(ctx.hardware(), problem.cities, options)) {
    case tsp_strategy::transform_reduce: return by_transform_reduce(ctx, costs, options);
    case tsp_strategy::exhaustive: return by_exhaustive_search(ctx, costs, options, best_by::reduction);
    case tsp_strategy::exhaustive_atomic: return by_exhaustive_search(ctx, costs, options, best_by::atomic_minimum);
    default: break;
  }
  const bool is_large = check_table_fits(ctx, problem.cities, options, costs == costs.reversed(), sizeof(Cost));
  stop_order order = by_held_karp(ctx, costs, options);
  if (is_large) ctx.synchronize();  // which is when the pool gives memory back
  return order;
}

}  // namespace

tsp_strategy choose_tsp_strategy(const hardware& on, std::size_t cities, const tsp_options& options) {
  name(options.strategy);  // which refuses a number that is no strategy's
  if (options.strategy != tsp_strategy::automatic) return options.strategy;
  const std::size_t most = on.backend == backend::cuda ? most_exhaustive_on_gpu : most_exhaustive_on_cpu;
  return stops_of(cities, options) <= most ? tsp_strategy::exhaustive : tsp_strategy::held_karp;
}

void check_tsp_size(const context& ctx, std::size_t cities, const tsp_options& options) {
  const std::size_t stops = stops_of(cities, options);
  const tsp_strategy strategy = choose_tsp_strategy(ctx.hardware(), cities, options);
  if (strategy == tsp_strategy::held_karp) {
    check_table_fits(ctx, cities, options, true, sizeof(float));
  } else if (stops > max_permuted_items) {
    throw unsupported_error(name(strategy), " can number the orders of at most ", max_permuted_items + cities - stops,
                            " cities, not ", cities);
  }
}

tour solve_tsp(const context& ctx, const distance_view& distances, const tsp_options& options) {
  if (distances.instances != 1)
    throw argument_error("distances holds ", distances.instances, " instances; use solve_tsp_batch");
  distance_table table = distance_table::of(distances);
  check_memory(ctx, {distances.values.bytes("distances")});
  check_tsp_size(ctx, distances.cities, options);

  // The host reads the distances, to pick the type of their sums and to measure the tour.
  std::vector<std::byte> copy(distances.values.size_bytes());
  ctx.copy_bytes(copy.data(), table.data, copy.size());
  ctx.synchronize();
  table.data = copy.data();
  const instance problem{table, tour_ends::of(options.open, options.start, options.end, distances.cities),
                         static_cast<int>(distances.cities)};
  if (problem.cities == 0) return {tour_status::solved, 0, {}};

  const bool needs_double = survey(problem);
  stop_order order;
  try {
    if (problem.stops() > 0)
      order = needs_double ? best_order<double>(ctx, problem, options) : best_order<float>(ctx, problem, options);
  } catch (const cancellation&) {
    ctx.synchronize();
    return {tour_status::cancelled, HUGE_VAL, {}};
  }
  order.resize(problem.cities);
  const auto [status, length] = problem.finish(order.data());
  if (status == tour_status::overflow) {
    throw argument_error("the best tour may need a distance of 2^47 or more, and sums of such integers could overflow");
  }
  return {status, length, status == tour_status::solved ? order : stop_order()};
}

}  // namespace heddle
