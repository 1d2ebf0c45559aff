// Scatter-reduce by sorting: pack, sort by key, find each key's run, reduce the runs. One body serves both back ends.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <heddle/primitives/for_each_sample.hpp>
#include <heddle/primitives/samples.hpp>
#include <heddle/primitives/scatter_common.hpp>
#include <heddle/primitives/segmented_reduce.hpp>
#include <heddle/primitives/sort_pairs.hpp>

namespace heddle {

namespace detail {

/// Samples per sort, which bounds its scratch.
inline constexpr std::size_t scatter_chunk = std::size_t{1} << 26;

/// What travels through the sort: a term's bits if they fit, or else the sample's index.
template <class T, class Samples, class Value>
struct sort_payload {
  using term = term_of<T>;
  static constexpr bool holds_term = sizeof(term) <= sizeof(std::uint64_t);
  using type = std::conditional_t<holds_term && (sizeof(term) > sizeof(std::uint32_t)), std::uint64_t, std::uint32_t>;
  static_assert(holds_term || !Samples::has_batched_column, "batched columns cannot be read by index");
  static constexpr type no_index = UINT32_MAX;

  Samples samples;
  Value value;
  term identity;
  type* payloads;

  HEDDLE_CALLS_EITHER_SIDE
  template <class... Columns>
  HEDDLE_HOST_DEVICE void pack(std::size_t index, bool is_dropped, [[maybe_unused]] const Columns&... columns) const {
    type payload = 0;
    if constexpr (holds_term) {
      const term computed = value(columns...);
      const term item = is_dropped ? identity : computed;
      memcpy(&payload, static_cast<const void*>(&item), sizeof(term));
    } else {
      payload = is_dropped ? no_index : static_cast<type>(index);
    }
    payloads[index] = payload;
  }

  HEDDLE_HOST_DEVICE T operator()(std::uint32_t position) const {
    const type payload = payloads[position];
    term item = identity;
    if constexpr (holds_term) {
      memcpy(static_cast<void*>(&item), &payload, sizeof(term));
    } else if (payload != no_index) {
      item = samples.apply(value, payload);
    }
    return T(item);
  }
};

/// A key of their own for dropped samples could cost the sort another pass. They join the last bin, as the identity.
template <class Payload, class Key>
struct pack_pair {
  Payload payload;
  Key key;
  std::uint32_t last_bin;
  std::uint32_t* keys;

  HEDDLE_CALLS_EITHER_SIDE
  template <class... Columns>
  HEDDLE_HOST_DEVICE void operator()(std::size_t index, const Columns&... columns) const {
    const std::uint32_t bin = narrow_key(key(columns...));
    payload.pack(index, bin > last_bin, columns...);
    keys[index] = bin < last_bin ? bin : last_bin;
  }
};

template <class Offset>
struct find_run_start {
  const std::uint32_t* sorted;
  std::size_t size;
  Offset* starts;

  HEDDLE_HOST_DEVICE void operator()(std::size_t run) const {
    starts[run] = static_cast<Offset>(count_below(sorted, size, static_cast<std::uint32_t>(run)));
  }
};

/// With more bins than samples, there is a segment for each sample instead. Only the first of a run is not empty.
struct find_sample_segment {
  const std::uint32_t* sorted;
  std::uint32_t size;
  std::uint32_t* starts;

  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const {
    starts[i] = i == 0 ? 0 : static_cast<std::uint32_t>(end_of_run(sorted, size, i - 1));
  }
};

template <class T, class Operator>
struct combine_into {
  T* bins;
  Operator combine;
  const std::uint32_t* sorted;  ///< Null if each segment is a bin.

  HEDDLE_CALLS_EITHER_SIDE
  HEDDLE_HOST_DEVICE void operator()(std::size_t segment, const T& value) const {
    if (sorted != nullptr && segment > 0 && sorted[segment] == sorted[segment - 1]) return;
    T& bin = bins[sorted != nullptr ? sorted[segment] : segment];
    bin = combine(bin, value);
  }
};

}  // namespace detail

template <class Executor, class Samples, class Key, class Value, class T, class Operator, class Start = keep_bins>
void scatter_by_sort(const Executor& exec, const Samples& samples, Key key, Value value, reduction<T, Operator> reduce,
                     array_ref<T> bins, Start start = {}) {
  using namespace detail;
  using payload_type = sort_payload<T, Samples, Value>;
  const context& ctx = exec.context();
  check_scatter(ctx, samples, bins);
  prepare_bins<Executor, T>(exec, bins, start);
  if (samples.size == 0 || bins.empty()) return;
  const auto runs = static_cast<std::uint32_t>(bins.size());

  for_each_chunk(samples, scatter_chunk, [&](const Samples& chunk) {
    const auto size = static_cast<std::uint32_t>(chunk.size);
    buffer<std::uint32_t> keys(ctx, size);
    buffer<typename payload_type::type> payloads(ctx, size);
    const auto payload = [&] { return payload_type{chunk, value, identity_term(reduce), payloads.data()}; };
    for_each_sample(exec, chunk, pack_pair<payload_type, Key>{payload(), key, runs - 1, keys.data()});
    sort_pairs(ctx, keys, payloads, bits_for(runs));

    const bool is_sparse = size < runs;
    buffer<std::uint32_t> starts(ctx, std::size_t{std::min(size, runs)} + 1);
    if (is_sparse) {
      for_each_index(exec, starts.size(), find_sample_segment{keys.data(), size, starts.data()});
    } else {
      for_each_index(exec, starts.size(), find_run_start<std::uint32_t>{keys.data(), size, starts.data()});
    }
    segmented_reduce(exec, segments(starts, size), payload(), reduce,
                     combine_into<T, Operator>{bins.data(), reduce.combine, is_sparse ? keys.data() : nullptr});
  });
}

}  // namespace heddle
