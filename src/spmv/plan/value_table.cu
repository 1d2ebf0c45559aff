#include <algorithm>
#include <bit>
#include <vector>

#include <cuda/atomic>
#include <cuda/std/bit>

#include <heddle/primitives/for_each.hpp>

#include "spmv/plan/value_store.cuh"
#include "spmv/plan/value_table.cuh"

namespace heddle::detail {
namespace {

/// Values are told apart by their bits, so that -0.0 and each NaN survive.
template <class T>
using bits_of = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

template <class Word>
__device__ Word load_from_l1(Word& word) {
  return cuda::atomic_ref<Word, cuda::thread_scope_block>(word).load(cuda::memory_order_relaxed);
}

/// A hash set that gives up once it has more members than a table holds.
template <class T>
struct collect_value {
  using bits = bits_of<T>;
  static constexpr int cell_bits = 10;
  static constexpr unsigned cells = 1 << cell_bits;
  static constexpr bits vacant = ~bits{0};

  const T* values;
  bits* set;
  unsigned* members;

  __device__ void operator()(std::size_t i) const {
    const auto value = cuda::std::bit_cast<bits>(values[i]);
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> count(*members);
    auto cell = static_cast<unsigned>(value * 0x9e3779b97f4a7c15ULL >> (64 - cell_bits));
    // Cached reads. A stale one shows a vacant cell, which the atomic corrects, or a low count, which only costs time.
    if (load_from_l1(*members) > value_table_capacity) return;
    for (unsigned probes = 0; probes < cells && value != vacant; ++probes, cell = (cell + 1) % cells) {
      bits held = load_from_l1(set[cell]);
      if (held == vacant) held = __ldcg(set + cell);
      if (held == vacant) held = atomicCAS(set + cell, vacant, value);
      if (held == vacant) count.fetch_add(1, cuda::memory_order_relaxed);
      if (held == vacant || held == value) return;
      if (probes % 4 == 3 && count.load(cuda::memory_order_relaxed) > value_table_capacity) return;
    }
    count.fetch_max(unsigned{cells}, cuda::memory_order_relaxed);
  }
};

/// The distinct values in the order of their bits, or none if there are too many.
template <class T>
std::vector<T> few_distinct(const cuda_executor& exec, span<const T> values) {
  using collector = collect_value<T>;
  buffer<bits_of<T>> set(exec.context(), collector::cells);
  exec.context().fill_bytes(set.data(), 0xff, set.size_bytes());
  auto members = buffer<unsigned>::zeros(exec.context(), 1);
  // A look at the first few settles most matrices, and fills the set before all threads would fight over it.
  for (const std::size_t size : {std::min<std::size_t>(values.size(), 4096), values.size()}) {
    for_each_index(exec, size, collector{values.data(), set.data(), members.data()});
    if (members.read(0) > value_table_capacity) return {};
  }

  auto found = set.to_vector();
  std::erase(found, collector::vacant);
  std::ranges::sort(found);
  std::vector<T> distinct(found.size());
  std::ranges::transform(found, distinct.begin(), [](bits_of<T> value) { return std::bit_cast<T>(value); });
  return distinct;
}

template <class T>
struct store_value {
  const T* values;
  const std::int64_t* slot_of_entry;
  span<const T> table;
  slot_array first;
  slot_array second;
  std::byte* slots;

  __device__ std::size_t position(std::size_t entry, unsigned bytes) const {
    const auto slot = static_cast<std::size_t>(slot_of_entry[entry]);
    return slot < first.size() ? first.position(slot, bytes)
                               : first.size() + second.position(slot - first.size(), bytes);
  }

  __device__ void operator()(std::size_t i) const {
    if (table.empty()) {
      reinterpret_cast<T*>(slots)[position(i, sizeof(T))] = values[i];
      return;
    }
    const auto value = cuda::std::bit_cast<bits_of<T>>(values[i]);
    const auto is_not_below = [&](unsigned code) { return cuda::std::bit_cast<bits_of<T>>(table[code]) >= value; };
    slots[position(i, 1)] = static_cast<std::byte>(first_where(0U, static_cast<unsigned>(table.size()), is_not_below));
  }
};

}  // namespace

template <class T>
plan_values<T> encode_values(const context& ctx, span<const T> values, const std::int64_t* slot_of_entry,
                             const std::array<slot_array, 2>& layouts, bool may_use_table) {
  const cuda_executor exec(ctx);
  const std::vector<T> table = may_use_table ? few_distinct(exec, values) : std::vector<T>();
  plan_values<T> result{
      {ctx, table},
      buffer<std::byte>::zeros(ctx, (layouts[0].size() + layouts[1].size()) * (table.empty() ? sizeof(T) : 1))};
  for_each_index(
      exec, values.size(),
      store_value<T>{values.data(), slot_of_entry, as_span(result.table), layouts[0], layouts[1], result.slots.data()});
  ctx.synchronize();
  return result;
}

template plan_values<float> encode_values(const context&, span<const float>, const std::int64_t*,
                                          const std::array<slot_array, 2>&, bool);
template plan_values<double> encode_values(const context&, span<const double>, const std::int64_t*,
                                           const std::array<slot_array, 2>&, bool);

}  // namespace heddle::detail
