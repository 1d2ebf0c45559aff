// Many small instances at once. A block, or a CPU thread, takes one at a time and fills its whole table.
#include <algorithm>
#include <atomic>
#include <cstdint>

#include <heddle/primitives/for_each.hpp>
#include <heddle/tsp.hpp>

#include "tsp/instance.hpp"
#include "tsp/ranked_set.hpp"
#include "tsp/whole_table.hpp"

#ifdef __CUDACC__
#include <heddle/primitives/cuda/block_minimum.cuh>
#include <heddle/primitives/cuda/dynamic_shared.cuh>
#endif

namespace heddle {
namespace {

using namespace detail;

/// Tables that do not fit in shared memory, or a CPU's, take at most this much together.
constexpr std::size_t most_scratch = std::size_t{1} << 30;

struct batch {
  distance_table distances;
  tour_ends ends;
  int capacity;  ///< Cities that each instance has room for.
  std::size_t count;
  const std::int32_t* sizes;
  std::int32_t* orders;
  tour_summary* summaries;

  int most_stops() const { return instance{distances, ends, capacity}.stops(); }

  /// Floats near their limit are summed in double too.
  std::size_t table_bytes() const { return round_up(table_states(most_stops()) * sizeof(double) + 1, 128); }

  /// Its cities are negative if its size or its ends are out of range.
  HEDDLE_HOST_DEVICE instance operator[](std::size_t index) const {
    const int cities = sizes != nullptr ? sizes[index] : capacity;
    instance problem{distances, ends, cities >= 0 && cities <= capacity && ends.suit(cities) ? cities : -1};
    problem.distances.first_row = index * capacity;
    return problem;
  }

  HEDDLE_HOST_DEVICE std::int32_t* order_of(std::size_t index) const { return orders + index * capacity; }

  /// Writes the padding too, so that whoever copies the bytes reads nothing unset.
  HEDDLE_HOST_DEVICE void summarise(std::size_t index, const tour_summary& summary) const {
    memset(summaries + index, 0, sizeof(summary));
    summaries[index].status = summary.status;
    summaries[index].length = summary.length;
  }

  /// Says what the flags of an instance's edges rule out, until `finish` is called.
  HEDDLE_HOST_DEVICE void note(std::size_t index, unsigned flags) const {
    const tour_status fault = (flags & edge_flags::is_invalid) != 0 ? tour_status::invalid : tour_status::overflow;
    summarise(index, {flags <= edge_flags::needs_double ? tour_status::solved : fault, HUGE_VAL});
  }

  /// Turns the order of the stops into one of the cities, and measures it.
  HEDDLE_HOST_DEVICE void finish(std::size_t index) const {
    const instance problem = (*this)[index];
    const tour_summary& summary = summaries[index];
    if (summary.status == tour_status::solved) summarise(index, problem.finish(order_of(index)));
    for (int i = summary.status == tour_status::solved ? problem.cities : 0; i < capacity; ++i) order_of(index)[i] = -1;
  }
};

/// The flags of every `stride`th edge from `first`.
HEDDLE_HOST_DEVICE unsigned survey(const instance& problem, int first = 0, int stride = 1) {
  if (problem.cities <= 0) return problem.cities < 0 ? edge_flags::is_invalid : 0;
  const int side = problem.stops() + 1;
  unsigned flags = 0;
  for (int edge = first; edge < side * side; edge += stride)
    flags |= problem.flags_of(problem.cost(edge / side, edge % side));
  return flags;
}

template <class Cost>
void solve_on_thread(const instance& problem, void* states, std::int32_t* order) {
  small_route<Cost> costs;
  costs.fill(problem.stops(), [&](int from, int to) { return problem.cost(from, to); });
  whole_table<Cost>(costs, static_cast<Cost*>(states)).solve(order);
}

void solve_all(const cpu_executor& exec, const batch& all) {
  const std::size_t work = all.count * table_states(all.most_stops());
  const std::size_t workers = std::min({exec.threads_for(work), all.count, most_scratch / all.table_bytes()});
  buffer<std::byte> scratch(exec.context(), workers * all.table_bytes());
  std::atomic<std::size_t> next = 0;
  exec.run_tasks(workers, [&](std::size_t worker) {
    void* const states = scratch.data() + worker * all.table_bytes();
    for (std::size_t index = next++; index < all.count; index = next++) {
      const instance problem = all[index];
      const unsigned flags = survey(problem);
      if (flags == 0) solve_on_thread<float>(problem, states, all.order_of(index));
      if (flags == edge_flags::needs_double) solve_on_thread<double>(problem, states, all.order_of(index));
      all.note(index, flags);
      all.finish(index);
    }
  });
}

#ifdef __CUDACC__
constexpr unsigned batch_threads = 256;

__device__ const binomial_table device_binomials;

/// All sets of up to the batch's most stops, by size. Those of fewer stops come first within a size.
struct sets_by_size {
  std::uint32_t* masks;
  std::uint32_t starts[max_table_stops + 1];
  int stops;

  /// Stores one mask.
  __device__ void operator()(std::size_t index) const {
    const int size = first_where(1, stops + 1, [&](int later) { return starts[later] > index; }) - 1;
    ranked_set set(device_binomials, size, static_cast<std::uint32_t>(index) - starts[size]);
    std::uint32_t mask = 0;
    for (int stop = stops - 1; stop >= 0; --stop) mask |= set.next(stop).is_member ? 1U << stop : 0;
    masks[index] = mask;
  }
};

template <int Most, class Cost>
__device__ __forceinline__ void fill_table(const whole_table<Cost>& table, int stops, const sets_by_size& sets,
                                           std::int32_t* order) {
  if (static_cast<int>(threadIdx.x) < stops) table.start_at(static_cast<int>(threadIdx.x));
  __syncthreads();
  for (int size = 1; size < stops; ++size) {
    const std::uint32_t count = device_binomials.at(stops, size).ways;
    for (std::uint32_t rank = threadIdx.x; rank < count; rank += batch_threads) {
      table.template extend<Most>(__ldg(sets.masks + sets.starts[size] + rank));
    }
    __syncthreads();
  }
  if (threadIdx.x >= warp_size) return;
  table.trace(threadIdx.x == 0 ? order : nullptr,
              [](const auto& score) { return warp_minimum(score(static_cast<int>(threadIdx.x))); });
}

/// Shared memory holds the route, and then the table if there is room.
template <class Cost>
__device__ __forceinline__ void solve_in_block(const instance& problem, const sets_by_size& sets,
                                               std::size_t shared_bytes, void* scratch, std::int32_t* order) {
  auto& costs = *detail::dynamic_shared<small_route<Cost>>();
  const int stops = problem.stops();
  costs.fill(
      stops, [&](int from, int to) { return problem.cost(from, to); }, static_cast<int>(threadIdx.x), batch_threads);
  __syncthreads();
  if (stops <= few_table_stops && sizeof(costs) + table_states(stops) * sizeof(Cost) <= shared_bytes) {
    fill_table<few_table_stops>(whole_table(costs, reinterpret_cast<Cost*>(&costs + 1)), stops, sets, order);
  } else {
    fill_table<max_table_stops>(whole_table(costs, static_cast<Cost*>(scratch)), stops, sets, order);
  }
}

__global__ void __launch_bounds__(batch_threads, 4)
    batch_kernel(const __grid_constant__ batch all, const __grid_constant__ sets_by_size sets, std::size_t shared_bytes,
                 std::byte* scratch, std::size_t table_bytes) {
  void* const own = scratch + blockIdx.x * table_bytes;
  for (std::size_t index = blockIdx.x; index < all.count; index += gridDim.x) {
    const instance problem = all[index];
    const unsigned seen = survey(problem, static_cast<int>(threadIdx.x), batch_threads);
    unsigned flags = 0;
    for (const unsigned flag : {edge_flags::needs_double, edge_flags::overflows, edge_flags::is_invalid}) {
      flags |= __syncthreads_or(static_cast<int>(seen & flag)) != 0 ? flag : 0;
    }
    if (flags == 0) solve_in_block<float>(problem, sets, shared_bytes, own, all.order_of(index));
    if (flags == edge_flags::needs_double)
      solve_in_block<double>(problem, sets, shared_bytes, own, all.order_of(index));
    if (threadIdx.x == 0) all.note(index, flags);
  }

  // Finishing is serial, so it waits until there is an instance for each thread.
  __syncthreads();
  for (std::size_t index = threadIdx.x * gridDim.x + blockIdx.x; index < all.count; index += batch_threads * gridDim.x)
    all.finish(index);
}

void solve_all(const cuda_executor& exec, const batch& all) {
  const int stops = all.most_stops();
  buffer<std::uint32_t> masks(exec.context(), std::size_t{1} << stops);
  sets_by_size sets{masks.data(), {}, stops};
  for (int size = 0; size < stops; ++size) sets.starts[size + 1] = sets.starts[size] + binomials.at(stops, size).ways;
  for_each_index(exec, masks.size(), sets);

  // Room for the likely type of sum, while that leaves two blocks to a multiprocessor.
  const std::size_t cost_bytes = all.distances.is_whole() || all.distances.is_float() ? sizeof(float) : sizeof(double);
  const auto bytes_for = [&](int count) { return sizeof(small_route<double>) + table_states(count) * cost_bytes; };
  int shared_stops = std::min(stops, few_table_stops);
  while (bytes_for(shared_stops) > exec.shared_memory() / 2) --shared_stops;
  const std::size_t shared_bytes = bytes_for(shared_stops);

  const std::size_t resident = std::min<std::size_t>(exec.shared_memory() / shared_bytes, 4) * exec.multiprocessors();
  const auto blocks = static_cast<unsigned>(std::min({all.count, resident, most_scratch / all.table_bytes()}));
  buffer<std::byte> scratch(exec.context(), blocks * all.table_bytes());
  exec.launch(batch_kernel, {blocks, batch_threads, shared_bytes}, all, sets, shared_bytes, scratch.data(),
              all.table_bytes());
}
#endif

}  // namespace

void solve_tsp_batch(const context& ctx, const distance_view& instances, array_ref<std::int32_t> orders,
                     array_ref<tour_summary> summaries, const tsp_batch_options& options) {
  const std::size_t count = instances.instances;
  if (instances.cities > max_batch_cities) {
    throw argument_error("the instances have room for ", instances.cities, " cities; in a batch the limit is ",
                         max_batch_cities);
  }
  if (orders.size() != count * instances.cities) {
    throw argument_error("orders has ", orders.size(), " elements, not ", count, " x ", instances.cities);
  }
  if (summaries.size() != count) throw argument_error("summaries has ", summaries.size(), " elements, not ", count);
  if (options.sizes && options.sizes->size() != count)
    throw argument_error("sizes has ", options.sizes->size(), " elements, not ", count);

  const span<const std::int32_t> sizes = options.sizes ? as_span(*options.sizes) : span<const std::int32_t>();
  check_memory(ctx, {instances.values.bytes("distances"), bytes_of("sizes", sizes)},
               {bytes_of("orders", orders), bytes_of("summaries", summaries)});
  const batch all{distance_table::of(instances),
                  tour_ends::of(options.open, options.start, options.end, instances.cities),
                  static_cast<int>(instances.cities),
                  count,
                  sizes.data(),
                  orders.data(),
                  summaries.data()};
  if (count != 0) with_executor(ctx, [&](const auto& exec) { solve_all(exec, all); });
}

}  // namespace heddle
