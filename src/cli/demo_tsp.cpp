#include <fmt/format.h>

#include "cli/demo.hpp"
#include "cli/tour_race.hpp"
#include "datasets/cities.hpp"

namespace heddle::cli {

void demo_tsp(const demo_stage& stage) {
  const context& ctx = stage.ctx;
  const bool is_gpu = ctx.backend() == backend::cuda;
  compare_options limits = stage.options;
  limits.max_seconds = 0.5;
  demo_table table{"The shortest open path through random cities, in float (wall clock)"};
  for (const std::size_t cities :
       stage.small ? std::vector<std::size_t>{8} : std::vector<std::size_t>{11, 13, is_gpu ? 23U : 20U}) {
    const auto host = datasets::make_distances<float>(cities);
    const buffer distances(ctx, host);
    // Past the size that a plain loop can check, the CPU back end stands in for it.
    const double length = cities <= 11
                              ? datasets::plain_shortest_path(host, cities)
                              : solve_tsp(context::cpu(), as_matrix(host, cities, cities), {.open = true}).length;
    table.add(fmt::format("{} cities", cities),
              race_tours(ctx, as_matrix(distances, cities, cities), {.open = true}, length, 1e-5 * length, limits));
  }
  stage.show(table);
}

}  // namespace heddle::cli
