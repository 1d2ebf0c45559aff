#include "cli/tour_race.hpp"

#include <chrono>
#include <cmath>

namespace heddle::cli {
namespace {

/// Starts the search, and cancels it once its pace is clear.
double estimate_seconds(const context& ctx, const distance_view& distances, tsp_options options) {
  constexpr double trial_seconds = 0.2;
  const auto start = std::chrono::steady_clock::now();
  double estimate = 0;
  options.progress = [&](double done) {
    const double elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    estimate = elapsed / done;
    // Held-Karp's first layers are tiny, and say nothing of its pace.
    const bool is_telling =
        done > 0.01 || choose_tsp_strategy(ctx.hardware(), distances.cities, options) != tsp_strategy::held_karp;
    return elapsed < trial_seconds || !is_telling;
  };
  solve_tsp(ctx, distances, options);
  return estimate;
}

}  // namespace

comparison race_tours(const context& ctx, const distance_view& distances, const tsp_options& options, double length,
                      double tolerance, const compare_options& limits) {
  const auto by = [&](tsp_strategy strategy) {
    return tsp_options{options.open, options.start, options.end, strategy};
  };
  double found = NAN;
  auto all = contenders_for<tsp_strategy>(
      [&](tsp_strategy strategy) { found = solve_tsp(ctx, distances, by(strategy)).length; });
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].estimate_seconds = [&, i] { return estimate_seconds(ctx, distances, by(strategies<tsp_strategy>[i].id)); };
  }
  compare_options by_wall_clock = limits;
  by_wall_clock.timing.stopwatch = stopwatch::wall;
  return compare(ctx, all, {[&] { found = NAN; }, [&] { return std::abs(found - length) <= tolerance; }},
                 by_wall_clock);
}

}  // namespace heddle::cli
