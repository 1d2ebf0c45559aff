// Held-Karp, meeting in the middle.
//
// Layers grow from the end of the route until they cover half of the stops, and from its start for the other half; a
// symmetric route needs only one of the two. Just two layers are kept at a time. Joining the halves gives the stop in
// the middle and the sets on either side of it, which are then small enough to solve again for their order.
#include <array>
#include <cmath>
#include <utility>

#include "tsp/best_of.hpp"
#include "tsp/ranked_set.hpp"
#include "tsp/strategies.hpp"
#include "tsp/whole_table.hpp"

namespace heddle::detail {
namespace {

constexpr int stop_bits = 5;

std::uint32_t choose(int n, int k) {
  return binomials.at[n][k].ways;
}

template <class Cost>
struct tables {
  binomial_table binomials;
  route<Cost> forward;
  route<Cost> backward;
};

/// The states whose paths have `size` stops, as a row for each first stop.
template <class Cost>
struct layer {
  Cost* states;
  std::uint32_t row;
  int size;

  HEDDLE_HOST_DEVICE Cost& operator()(int stop, std::uint32_t place) const {
    return states[std::size_t{row} * stop + place];
  }
};

/// Extends the sets of a layer, from the rank `first`.
template <int Most, class Cost>
struct layer_walk {
  const binomial_table* table;
  const route<Cost>* costs;
  int stops;
  layer<Cost> from;
  std::uint32_t first;

  template <class Write>
  HEDDLE_INLINE void extend(std::size_t offset, Write write) const {
    extend_paths<Most>(*costs, stops, ranked_set(*table, from.size, first + static_cast<std::uint32_t>(offset)), from,
                       write);
  }
};

template <int Most, class Cost>
struct grow_layer {
  layer_walk<Most, Cost> walk;
  layer<Cost> to;

  HEDDLE_HOST_DEVICE void operator()(std::size_t offset) const {
    walk.extend(offset, [&](int stop, std::uint32_t place, Cost cost) { to(stop, place) = cost; });
  }
};

/// Scores the routes that end in one set. The index is the set's rank and the stop before it.
template <int Most, class Cost>
struct join_halves {
  layer_walk<Most, Cost> walk;
  layer<Cost> starts;

  HEDDLE_HOST_DEVICE scored_order<Cost> operator()(std::size_t offset) const {
    Cost best = greatest<Cost>();
    int middle = 0;
    walk.extend(offset, [&](int stop, std::uint32_t place, Cost cost) {
      cost += starts(stop, starts.row - 1 - place);  // complements have opposite ranks
      if (cost <= best) {
        best = cost;
        middle = stop;
      }
    });
    return {best, (walk.first + offset) << stop_bits | middle};
  }
};

template <int Most, class Cost>
class middle_search {
 public:
  middle_search(const context& ctx, const route<Cost>& costs, const tsp_options& options)
      : context_(ctx),
        stops_(costs.stops),
        host_{{binomials, costs, costs.reversed()}},
        is_symmetric_(host_[0].forward == host_[0].backward),
        stored_(ctx, 1),
        meter_(ctx, options, total_sets()) {
    ctx.copy_bytes(stored_.data(), host_.data(), stored_.size_bytes());
  }

  scored_order<Cost> run() {
    tables<Cost>& stored = *stored_.data();
    stored_layers starts = grow(stored.backward, stops_ - stops_ / 2);
    if (is_symmetric_) return join(stored.forward, stops_ % 2 == 0 ? starts.last : starts.previous, starts.last);
    starts.spare = {context_, 0};
    const stored_layers ends = grow(stored.forward, stops_ / 2);
    return join(stored.forward, ends.last, starts.last);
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

  /// Calls `work(exec, walk, count)` on slices of a layer's sets.
  template <class Work>
  void walk_layer(const route<Cost>& costs, const layer<Cost>& from, Work work) {
    const std::uint64_t slice = std::uint64_t(context_.hardware().processors)
                                << (context_.backend() == backend::cuda ? 20 : 17);
    meter_.in_slices(choose(stops_, from.size), slice, [&](std::uint64_t first, std::uint64_t count) {
      const layer_walk<Most, Cost> walk{&stored_.data()->binomials, &costs, stops_, from,
                                        static_cast<std::uint32_t>(first)};
      with_executor(context_, [&](const auto& exec) { work(exec, walk, static_cast<std::uint32_t>(count)); });
    });
  }

  stored_layers grow(route<Cost>& costs, int size) {
    const auto states_in = [&](int layer_size) {
      return layer_size < 2 ? 0 : std::size_t{choose(stops_ - 1, layer_size - 1)} * stops_;
    };
    stored_layers layers{{context_, states_in(size)}, {context_, states_in(size - 1)}, {costs.exits, 1, 1}, {}};
    for (int next = 2; next <= size; ++next) {
      const layer<Cost> to{((size - next) % 2 == 0 ? layers.memory : layers.spare).data(), choose(stops_ - 1, next - 1),
                           next};
      walk_layer(costs, layers.last, [&](const auto& exec, const auto& walk, std::uint32_t count) {
        for_each_index(exec, count, grow_layer<Most, Cost>{walk, to});
      });
      layers.previous = std::exchange(layers.last, to);
    }
    return layers;
  }

  scored_order<Cost> join(const route<Cost>& costs, const layer<Cost>& ends, const layer<Cost>& starts) {
    auto best = scored_order<Cost>::none();
    walk_layer(costs, ends, [&](const auto& exec, const auto& walk, std::uint32_t count) {
      best = std::min(best, best_of(exec, count, join_halves<Most, Cost>{walk, starts}));
    });
    return best;
  }

  const context& context_;
  int stops_;
  std::vector<tables<Cost>> host_;
  bool is_symmetric_;
  buffer<tables<Cost>> stored_;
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
  const auto search = stops <= 24   ? find_middle<24, Cost>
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
