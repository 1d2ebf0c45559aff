// Held-Karp, meeting in the middle.
//
// Layers grow from the end of the route until they cover half of the stops, and from its start for the other half; a
// symmetric route needs only one of the two. Just two layers are kept at a time. Joining the halves gives the stop in
// the middle and the sets on either side of it, which are then small enough to solve again for their order.
#include <array>
#include <cmath>
#include <utility>

#include "tsp/layers.hpp"
#include "tsp/strategies.hpp"
#include "tsp/whole_table.hpp"

namespace heddle::detail {
namespace {

std::uint32_t choose(int n, int k) {
  return binomials.at(n, k).ways;
}

template <int Most, class Cost>
class middle_search {
 public:
  middle_search(const context& ctx, const route<Cost>& costs, const tsp_options& options)
      : context_(ctx),
        stops_(costs.stops),
        host_{{binomials, costs}, {binomials, costs.reversed()}},
        is_symmetric_(host_[0].costs == host_[1].costs),
        stored_(ctx, is_symmetric_ ? 1 : 2),
        meter_(ctx, options, total_sets()) {
    ctx.copy_bytes(stored_.data(), host_.data(), stored_.size_bytes());
  }

  scored_order<Cost> run() {
    step_tables<Cost>* const forward = stored_.data();
    stored_layers starts = grow(is_symmetric_ ? forward : forward + 1, stops_ - stops_ / 2);
    if (is_symmetric_) return step<true>(forward, stops_ % 2 == 0 ? starts.last : starts.previous, starts.last);
    starts.spare = {context_, 0};
    const stored_layers ends = grow(forward, stops_ / 2);
    return step<true>(forward, ends.last, starts.last);
  }

 private:
  struct stored_layers {
    buffer<Cost> memory;  ///< Of the last.
    buffer<Cost> spare;
    layer<Cost> last;
    layer<Cost> previous;
  };

  double total_sets() const {
    double sets = 0;
    for (int size = 1; size < stops_ - stops_ / 2; ++size) sets += choose(stops_, size);
    for (int size = is_symmetric_ ? stops_ / 2 : 1; size <= stops_ / 2; ++size) sets += choose(stops_, size);
    return sets;
  }

  template <bool Joins>
  scored_order<Cost> step(const step_tables<Cost>* tables, const layer<Cost>& from, const layer<Cost>& other) {
    auto best = scored_order<Cost>::none();
    meter_.in_slices(
        choose(stops_, from.size), slice_for(context_, 20, 17), [&](std::uint64_t first, std::uint64_t count) {
          const layer_step<Most, Cost, Joins> slice{
              tables, stops_, from, other, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
          best = std::min(best, with_executor(context_, [&](const auto& exec) { return take_step(exec, slice); }));
        });
    return best;
  }

  stored_layers grow(step_tables<Cost>* tables, int size) {
    const auto states_in = [&](int paths) {
      return paths < 2 ? 0 : std::size_t{choose(stops_ - 1, paths - 1)} * stops_;
    };
    stored_layers layers{{context_, states_in(size)}, {context_, states_in(size - 1)}, {tables->costs.exits, 1, 1}, {}};
    for (int next = 2; next <= size; ++next) {
      const layer<Cost> to{((size - next) % 2 == 0 ? layers.memory : layers.spare).data(), choose(stops_ - 1, next - 1),
                           next};
      step<false>(tables, layers.last, to);
      layers.previous = std::exchange(layers.last, to);
    }
    return layers;
  }

  const context& context_;
  int stops_;
  std::vector<step_tables<Cost>> host_;
  bool is_symmetric_;
  buffer<step_tables<Cost>> stored_;
  progress_meter meter_;
};

/// Appends the best order of `stops` between two others, either of which may be the outside.
template <class Cost>
void append_best_order(const route<Cost>& costs, int before, const stop_order& stops, int after, stop_order& order) {
  const auto count = static_cast<int>(stops.size());
  small_route<Cost> part{};
  part.fill(count, [&](int from, int to) {
    return costs(from == count ? before : stops[from], to == count ? after : stops[to]);
  });
  std::vector<Cost> states(table_states(count));
  stop_order best(count);
  auto solve = [&](std::size_t) { whole_table<Cost>(part, states.data()).solve(best.data()); };
  run_vectorized(solve, 0);
  for (const int place : best) order.push_back(stops[place]);
}

template <int Most, class Cost>
scored_order<Cost> find_middle(const context& ctx, const route<Cost>& costs, const tsp_options& options) {
  return middle_search<Most, Cost>(ctx, costs, options).run();
}

}  // namespace

template <class Cost>
stop_order by_held_karp(const context& ctx, const route<Cost>& costs, const tsp_options& options) {
  const int stops = costs.stops;
  if (stops == 1) return {0};
  // A step's time follows the size that it is compiled for.
  const auto search = stops <= 22   ? find_middle<22, Cost>
                      : stops <= 25 ? find_middle<25, Cost>
                      : stops <= 28 ? find_middle<28, Cost>
                                    : find_middle<max_stops, Cost>;
  const std::uint64_t found = search(ctx, costs, options).index;

  const auto middle = static_cast<int>(found % (1U << stop_bits));
  ranked_set last_half(binomials, stops / 2, static_cast<std::uint32_t>(found >> stop_bits));
  std::array<stop_order, 2> halves;
  for (int stop = stops - 1; stop >= 0; --stop) {
    const bool is_late = last_half.next(stop).is_member;
    if (stop != middle) halves[is_late ? 1 : 0].push_back(stop);
  }
  stop_order order;
  append_best_order(costs, stops, halves[0], middle, order);
  order.push_back(middle);
  append_best_order(costs, middle, halves[1], stops, order);
  return order;
}

template stop_order by_held_karp(const context&, const route<float>&, const tsp_options&);
template stop_order by_held_karp(const context&, const route<double>&, const tsp_options&);

double log_held_karp_bytes(std::size_t stops, bool is_symmetric, std::size_t cost_bytes) {
  const auto count = static_cast<double>(std::max<std::size_t>(stops, 4));
  const auto log_row = [&](double size) {
    return std::lgamma(count) - std::lgamma(size) - std::lgamma(count - size + 1);
  };
  const double largest = log_row(std::ceil(count / 2));
  const auto share = [&](double size) { return std::exp(log_row(size) - largest); };
  const double half = std::floor(count / 2);
  const double rows = 1 + (is_symmetric ? share(std::ceil(count / 2) - 1) : share(half) + share(half - 1));
  return largest + std::log(rows * count * static_cast<double>(cost_bytes));
}

}  // namespace heddle::detail
