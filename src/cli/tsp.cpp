#include "cli/tsp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <heddle/tsp.hpp>

#include "cli/progress_bar.hpp"
#include "cli/tour_race.hpp"
#include "io/cities.hpp"
#include "io/output.hpp"
#include "io/tour_svg.hpp"

namespace heddle::cli {
namespace {

/// An instance where a context can reach it.
class staged_cities {
 public:
  staged_cities(const context& ctx, const io::cities& map) : reals_(ctx, 0), wholes_(ctx, 0), count_(map.count) {
    std::vector<double> values;
    if (map.distance) {
      for (std::size_t i = 0; i < count_ * count_; ++i) values.push_back(map.distance(i / count_, i % count_));
    } else {
      for (const io::point& place : map.places) values.insert(values.end(), place.begin(), place.end());
      is_coordinates_ = true;
    }
    for (const double value : values) largest_ = std::max(largest_, std::isinf(value) ? 0 : std::abs(value));
    // As integers, their sums are exact or refused.
    is_whole_ = !is_coordinates_ && std::ranges::all_of(values, [](double value) {
      return value == std::floor(value) && std::abs(value) < 0x1p63;
    });
    if (is_whole_) {
      wholes_ = buffer(ctx, std::vector<std::int64_t>(values.begin(), values.end()));
    } else {
      reals_ = buffer(ctx, values);
    }
  }

  distance_view view() const {
    if (is_coordinates_) return coordinates(as_matrix(reals_, count_, io::point().size()));
    return is_whole_ ? distance_view(as_matrix(wholes_, count_, count_)) : as_matrix(reals_, count_, count_);
  }

  json length_of(const tour& best) const {
    return is_whole_ ? json(static_cast<std::int64_t>(best.length)) : json(best.length);
  }

  /// How far rounding can move two sums of a tour's distances apart.
  double tolerance() const {
    return is_whole_ ? 0 : 4 * largest_ * static_cast<double>(count_ * count_) * std::numeric_limits<double>::epsilon();
  }

 private:
  buffer<double> reals_;
  buffer<std::int64_t> wholes_;
  std::size_t count_;
  double largest_ = 0;
  bool is_coordinates_ = false;
  bool is_whole_ = false;
};

/// From these sizes, a CPU takes longer than a GPU does to start.
bool gpu_pays(std::size_t cities, tsp_strategy strategy) {
  return cities >= (strategy == tsp_strategy::automatic || strategy == tsp_strategy::held_karp ? 25 : 13);
}

tour solve(const context& ctx, const staged_cities& staged, tsp_options options, const console& streams) {
  progress_bar bar(streams.err);
  if (streams.err_is_terminal) {
    options.progress = [&](double done) {
      bar.show(done);
      return true;
    };
  }
  return solve_tsp(ctx, staged.view(), options);
}

void save(const std::string& file, const io::cities& map, const tour& best, bool open) {
  if (io::extension_of(file) != ".svg") {
    io::write_array(file, {best.order, {best.order.size()}});
    return;
  }
  const std::string title = fmt::format("{}{}length {:.10g}", map.name, map.name.empty() ? "" : ": ", best.length);
  io::replace_file(file, [&](std::ostream& out) { io::write_tour_svg(out, map, best.order, !open, title); });
}

}  // namespace

void run_tsp(const tsp_arguments& arguments, const console& streams) try {
  const common_options& common = arguments.common;
  if (arguments.end && !arguments.open) throw usage_error("--end needs --open, as a closed tour has no end");
  if (arguments.columns.size() > io::point().size())
    throw usage_error("--columns has ", arguments.columns.size(), " names; the limit is 3");
  if (!common.output.empty()) {
    const std::string extension = io::extension_of(common.output);
    if (extension != ".svg" && extension != ".csv" && extension != ".npy") {
      throw io::file_error(common.output, "cannot tell which format to write; end the name in .npy, .csv or .svg");
    }
    io::require_folder_of(common.output);
  }
  common.protect({arguments.file});

  const io::cities map = io::read_cities(arguments.file, arguments.columns);
  const tsp_options options{arguments.open, arguments.start, arguments.end, common.strategy_as<tsp_strategy>()};
  const context ctx = common.make_context(gpu_pays(map.count, options.strategy));
  check_tsp_size(ctx, map.count, options);
  const staged_cities staged(ctx, map);
  const tour best = solve(ctx, staged, options, streams);
  if (best.status != tour_status::solved) {
    throw io::file_error(arguments.file, "no ", arguments.open ? "path" : "tour",
                         " exists: each one takes an edge of infinite weight");
  }

  report summary(common, ctx);
  summary.add("cities", map.count);
  summary.add("length", staged.length_of(best));
  summary.add("order", best.order);
  if (common.compare) {
    summary.add_comparison(
        race_tours(ctx, staged.view(), options, best.length, staged.tolerance()),
        name(choose_tsp_strategy(ctx.hardware(), map.count, {options.open, options.start, options.end})));
  }
  if (!common.output.empty() && summary.is_sound()) save(common.output, map, best, arguments.open);
  summary.print(streams.out);
} catch (const argument_error& refusal) {
  throw io::file_error(arguments.file, refusal.what());
} catch (const out_of_memory& refusal) {
  throw io::file_error(arguments.file, refusal.what());
}

}  // namespace heddle::cli
