// How `find_best_order` scores orders, on both back ends.
//
// An order is a head and a tail of six items. A thread decodes one head, puts the edges among the other six items in
// registers, and then scores all 720 tails with about three instructions each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <cuda/std/bit>

#include <heddle/context.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/primitives/permutation.hpp>
#include <heddle/primitives/reduction.hpp>

namespace heddle {

template <class Cost>
struct scored_order {
  Cost cost;
  std::uint64_t index;  ///< Among `permutations(items)`.

  /// Worse than any order.
  HEDDLE_HOST_DEVICE static constexpr scored_order none() { return {greatest<Cost>(), UINT64_MAX}; }

  /// Writes the padding too, so that whoever copies the bytes reads nothing unset.
  HEDDLE_HOST_DEVICE void store_in(scored_order& place) const {
    memset(&place, 0, sizeof(place));
    place.cost = cost;
    place.index = index;
  }

  /// Equal costs go by index, so that the best does not depend on the order of comparisons.
  HEDDLE_HOST_DEVICE friend bool operator<(const scored_order& a, const scored_order& b) {
    return a.cost < b.cost || (a.cost == b.cost && a.index < b.index);
  }
};

/// The sum of `edge_cost(from, to)` along an order of `items`. The number `items` stands for the outside, from which
/// the order starts and to which it returns.
HEDDLE_CALLS_EITHER_SIDE
template <int Most, class EdgeCost>
HEDDLE_INLINE auto cost_along(const permutation<Most>& order, int items, const EdgeCost& edge_cost) {
  decltype(edge_cost(0, 0)) sum = 0;
  int last = items;
  order.for_each([&](int item) {
    sum += edge_cost(last, item);
    last = item;
  });
  return items == 0 ? sum : sum + edge_cost(last, items);
}

enum class best_by : std::uint8_t { reduction, atomic_minimum };

struct order_search_options {
  /// Part of the search, so that it can be split: see `head_count`.
  std::uint64_t first_head = 0;
  std::uint64_t last_head = UINT64_MAX;

  heddle::best_by best_by = best_by::reduction;
};

namespace detail {
inline constexpr int tail_items = 6;
}

/// Each head stands for an equal run of consecutive orders.
constexpr std::uint64_t head_count(int items) {
  return factorial(items) / factorial(std::min(items, detail::tail_items));
}

namespace detail {

template <class Cost>
struct edge_table {
  static constexpr int side = max_permuted_items + 1;

  Cost costs[side * side];

  HEDDLE_HOST_DEVICE Cost operator()(int from, int to) const { return costs[from * side + to]; }

  /// Takes every `stride`th edge from `first`, so that threads can share the work.
  HEDDLE_CALLS_EITHER_SIDE
  template <class EdgeCost>
  HEDDLE_HOST_DEVICE void fill(int items, const EdgeCost& edge_cost, int first = 0, int stride = 1) {
    for (int i = first; i < side * (items + 1); i += stride) {
      if (i % side <= items && i / side != i % side) costs[i] = edge_cost(i / side, i % side);
    }
  }
};

/// The edges among a tail's places, in every `Stride`th element. Place `tail_items` is the outside, and the edges from
/// it include the head's cost.
template <class Cost, int Stride>
struct tail_edges {
  static constexpr int size = (tail_items + 1) * (tail_items + 1) * Stride;

  Cost* costs;

  HEDDLE_INLINE Cost& operator()(int from, int to) const { return costs[(from * (tail_items + 1) + to) * Stride]; }
};

/// One instruction for floats on a GPU.
template <class Cost>
HEDDLE_INLINE Cost least(Cost a, Cost b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Cost, float>) return fminf(a, b);
#endif
  return lesser()(a, b);
}

/// Calls `visit(n, x, y, z)` with the n-th order of the three items in `Set`, which are sorted by their last item.
template <unsigned Set, class Visitor>
HEDDLE_INLINE void for_each_order_of(Visitor visit) {
  constexpr int a = cuda::std::countr_zero(Set);
  constexpr int b = cuda::std::countr_zero(Set & (Set - 1));
  constexpr int c = cuda::std::bit_width(Set) - 1;
  visit(0, b, c, a), visit(1, c, b, a), visit(2, a, c, b), visit(3, c, a, b), visit(4, a, b, c), visit(5, b, a, c);
}

/// Scores the 36 tails that start with the three items in `Front`.
template <unsigned Front, class Cost, class Edge>
HEDDLE_INLINE void score_tails(const Edge& edge, Cost& best) {
  if constexpr (cuda::std::popcount(Front) == tail_items / 2) {
    constexpr int outside = tail_items;
    Cost fronts[6];
    int lasts[6];
    for_each_order_of<Front>([&](int n, int x, int y, int z) {
      fronts[n] = edge(outside, x) + edge(x, y) + edge(y, z);
      lasts[n] = z;
    });
    for_each_order_of<Front ^ ((1U << tail_items) - 1)>([&](int, int x, int y, int z) {
      const Cost back = edge(x, y) + (edge(y, z) + edge(z, outside));
      const auto best_ending_at = [&](int n) {
        const Cost rest = edge(lasts[n], x) + back;
        return least<Cost>(fronts[n] + rest, fronts[n + 1] + rest);
      };
      best = least(best, least(best_ending_at(0), least(best_ending_at(2), best_ending_at(4))));
    });
  }
}

template <class Cost, class Edge, unsigned... Front>
HEDDLE_INLINE Cost best_tail(const Edge& edge, std::integer_sequence<unsigned, Front...>) {
  Cost best = greatest<Cost>();
  (score_tails<Front>(edge, best), ...);
  return best;
}

template <class Cost, class Edge>
HEDDLE_INLINE Cost best_tail(const Edge& edge) {
  return best_tail<Cost>(edge, std::make_integer_sequence<unsigned, 1U << tail_items>());
}

/// The checked arguments of a search.
struct order_search {
  order_search(int items, const order_search_options& options)
      : orders(items),
        head_fraction(head_count(items)),
        last_head(std::min(options.last_head, head_count(items))),
        first_head(std::min(options.first_head, last_head)),
        tails(static_cast<std::uint32_t>(factorial(items) / head_count(items))) {}

  /// Otherwise there is one head, and only its orders need scoring.
  HEDDLE_HOST_DEVICE bool has_heads() const { return orders.items() > tail_items; }

  template <class Cost, int Stride>
  HEDDLE_INLINE void gather_tail(const edge_table<Cost>& edges, std::uint64_t head,
                                 tail_edges<Cost, Stride> tail) const {
    const int outside = orders.items();
    permutation<> order(0, head_fraction(head), outside);
    Cost sum = 0;
    int last = outside;
    for (int left = outside; left > tail_items; --left, ++order) {
      sum += edges(last, *order);
      last = *order;
    }
    HEDDLE_UNROLL
    for (int from = 0; from < tail_items; ++from) {
      tail(tail_items, from) = sum + edges(last, order.unused(from));
      tail(from, tail_items) = edges(order.unused(from), outside);
      HEDDLE_UNROLL
      for (int to = 0; to < tail_items; ++to) {
        if (to != from) tail(from, to) = edges(order.unused(from), order.unused(to));
      }
    }
  }

  /// The search finds only the best head. This finds its best order, among every `stride`th from `first`.
  template <class Cost>
  HEDDLE_HOST_DEVICE scored_order<Cost> best_of_head(const edge_table<Cost>& edges, std::uint64_t head,
                                                     std::uint32_t first = 0, std::uint32_t stride = 1) const {
    auto best = scored_order<Cost>::none();
    if (first_head == last_head) return best;
    for (std::uint32_t tail = first; tail < tails; tail += stride) {
      const std::uint64_t index = (has_heads() ? head * tails : 0) + tail;
      best = lesser()(best, {cost_along(orders(index), orders.items(), edges), index});
    }
    return best;
  }

  permutations<> orders;
  index_fraction<std::uint64_t> head_fraction;
  std::uint64_t last_head;
  std::uint64_t first_head;
  std::uint32_t tails;
};

}  // namespace detail
}  // namespace heddle
