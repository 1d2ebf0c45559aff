// An instance in a back end's memory, and the judge of its length.
#pragma once

#include <cmath>
#include <functional>
#include <string>

#include <heddle/tsp.hpp>

#include "datasets/cities.hpp"
#include "harness.hpp"

namespace heddle::bench {

struct tour_job {
  tour_job(const context& on, std::size_t count, double skew = 0)
      : ctx(on), cities(count), host(datasets::make_distances<float>(count, 1, 1, skew)), distances(ctx, host) {}

  /// `length` is read after `run`. The first that is timed sets the length that all others must find.
  double time(const std::function<void()>& run, const std::function<double()>& length, stopwatch clock) {
    const auto agrees = [&] {
      if (std::isnan(shortest)) shortest = length();
      return std::abs(length() - shortest) <= 1e-5 * shortest;
    };
    return checked_time(ctx, run, {[] {}, agrees}, clock);
  }

  double time(const tsp_options& options) {
    double length = NAN;
    return time([&] { length = solve_tsp(ctx, as_matrix(distances, cities, cities), options).length; },
                [&] { return length; }, stopwatch::wall);
  }

  context ctx;
  std::size_t cities;
  std::vector<float> host;
  buffer<float> distances;
  double shortest = NAN;
};

inline std::string cities_label(std::size_t cities) {
  return "/cities:" + std::to_string(cities) + "/";
}

}  // namespace heddle::bench
