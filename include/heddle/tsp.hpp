// The travelling salesman problem, solved exactly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include <heddle/any_span.hpp>
#include <heddle/buffer.hpp>
#include <heddle/context.hpp>
#include <heddle/strategy.hpp>
#include <heddle/view.hpp>

namespace heddle {

enum class tsp_strategy : std::uint8_t { transform_reduce, exhaustive, exhaustive_atomic, held_karp, automatic };

template <>
inline constexpr auto strategies<tsp_strategy> = std::to_array<strategy_info<tsp_strategy>>({
    {tsp_strategy::transform_reduce, "transform_reduce", "the plain composition: one order per index"},
    {tsp_strategy::exhaustive, "exhaustive", "an index per head, its 720 tails unrolled; the best by reduction"},
    {tsp_strategy::exhaustive_atomic, "exhaustive_atomic", "the same, with the best by atomic minimum"},
    {tsp_strategy::held_karp, "held_karp", "dynamic programming over sets of cities, meeting in the middle"},
    {tsp_strategy::automatic, "automatic", "exhaustive for few cities, else held_karp"},
});

/// The distances among the cities of one instance, or of each one of a batch, in the back end's memory.
struct distance_view {
  /// A row-major matrix whose row i has the distances from city i; with rank 3, a batch of them. The diagonal is
  /// ignored, and infinity forbids an edge.
  template <number T, class Extents>
    requires(Extents::rank() == 2 || Extents::rank() == 3)
  distance_view(cuda::std::mdspan<T, Extents> table)
      : values(table.data_handle(), table.size(), element_type_of<std::remove_const_t<T>>),
        instances(Extents::rank() == 3 ? table.extent(0) : 1),
        cities(table.extent(Extents::rank() - 2)),
        columns(table.extent(Extents::rank() - 1)) {}

  any_span values;
  std::size_t instances;
  std::size_t cities;
  std::size_t columns;
  bool is_coordinates = false;
};

/// Euclidean distances, in double, among points that are the rows of a table.
inline distance_view coordinates(distance_view table) {
  table.is_coordinates = true;
  return table;
}

enum class tour_status : std::uint8_t {
  solved,
  no_tour,    ///< Every order takes a forbidden edge.
  cancelled,  ///< By `progress`.
  invalid,    ///< In a batch: a distance is NaN or minus infinity, or the size or an end is out of range.
  overflow,   ///< In a batch: the length might not be exact in integers, or finite in reals.
};

/// Unless it is solved, its length is infinite and its order is empty.
struct tour {
  tour_status status;
  double length;           ///< Exact for integer distances.
  std::vector<int> order;  ///< Each city once. A closed tour then returns to the first.
};

struct tsp_options {
  bool open = false;                   ///< A path that does not return.
  std::optional<std::size_t> start{};  ///< Free by default; a closed tour is then listed from city 0.
  std::optional<std::size_t> end{};    ///< Only of an open path.
  tsp_strategy strategy = tsp_strategy::automatic;

  /// Called on this thread, some tens of milliseconds apart at most, with the fraction that is done. Returning false
  /// cancels the search.
  std::function<bool(double)> progress{};

  std::size_t memory_limit = 0;  ///< Bytes for Held-Karp's table. 0: what is free.
};

/// The shortest tour or path. Blocks. Throws `out_of_memory` at once if its table cannot fit.
tour solve_tsp(const context& ctx, const distance_view& distances, const tsp_options& options = {});

/// Throws what `solve_tsp` would for any distances among this many cities, so that they need not be computed first.
void check_tsp_size(const context& ctx, std::size_t cities, const tsp_options& options = {});

/// What `options.strategy` comes to.
tsp_strategy choose_tsp_strategy(const hardware& on, std::size_t cities, const tsp_options& options = {});

struct tour_summary {
  tour_status status;
  double length;
};

struct tsp_batch_options {
  bool open = false;
  std::optional<std::size_t> start{};
  std::optional<std::size_t> end{};

  /// How many of the first cities of each instance are in use, in the back end's memory. By default, all.
  std::optional<any_range_of<const std::int32_t>> sizes{};
};

inline constexpr std::size_t max_batch_cities = 20;

/// Solves each instance by Held-Karp. `orders` has a row of `instances.cities` for each, padded with -1. On the CUDA
/// back end it enqueues its work and returns.
void solve_tsp_batch(const context& ctx, const distance_view& instances, array_ref<std::int32_t> orders,
                     array_ref<tour_summary> summaries, const tsp_batch_options& options = {});

}  // namespace heddle
