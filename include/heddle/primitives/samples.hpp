// The input of the keyed primitives: columns of equal length, whose rows are the samples.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <cuda/std/iterator>
#include <cuda/std/tuple>

#include <heddle/context.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/detail/load.hpp>
#include <heddle/error.hpp>
#include <heddle/named_bytes.hpp>
#include <heddle/view.hpp>

namespace heddle {

struct tile_request {
  std::size_t first;
  std::uint32_t offset;
  std::uint32_t last_offset;
};

/// A column whose items are cheaper to compute many at a time. It has a `value_type`, `+` to skip items, and
/// `read<Stride>(request, items)`, which sets each `items[i]` to the column's item at
/// `first + min(offset + i * Stride, last_offset)`.
template <class Column>
concept batched_column = Column::is_batched;

/// A functor over samples takes one argument per column. Columns are kept apart, not zipped, so that each one that is a
/// pointer can be read 16 bytes at a time.
template <class... Iterators>
struct sample_columns {
  static constexpr std::size_t bytes_per_sample = (sizeof(cuda::std::iter_value_t<Iterators>) + ...);
  static constexpr bool has_batched_column = (batched_column<Iterators> || ...);

  std::size_t size;
  cuda::std::tuple<Iterators...> columns;

  /// Calls `functor` on one sample. `Streamed` suits a reader that takes whole cache lines at a time.
  HEDDLE_CALLS_EITHER_SIDE
  template <bool Streamed = false, class Functor, class Index>
  HEDDLE_HOST_DEVICE auto apply(const Functor& functor, Index index) const {
    return apply<Streamed>(functor, index, std::index_sequence_for<Iterators...>());
  }

  HEDDLE_CALLS_EITHER_SIDE
  template <bool Streamed, class Functor, class Index, std::size_t... Column>
  HEDDLE_HOST_DEVICE auto apply(const Functor& functor, Index index, std::index_sequence<Column...>) const {
    return functor(detail::load<Streamed>(cuda::std::get<Column>(columns), index)...);
  }

  sample_columns subrange(std::size_t first, std::size_t count) const {
    const auto offset = static_cast<std::ptrdiff_t>(first);
    return cuda::std::apply([&](auto... column) { return sample_columns{count, {(column + offset)...}}; }, columns);
  }
};

namespace detail {

template <class Iterator>
auto read_only(Iterator column) {
  if constexpr (requires { raw_pointer(column); }) {
    return static_cast<const cuda::std::iter_value_t<Iterator>*>(raw_pointer(column));
  } else {
    return column;
  }
}

/// Only a column that is a pointer has any.
template <class Iterator>
named_bytes bytes_of_column([[maybe_unused]] std::size_t place, [[maybe_unused]] const Iterator& column,
                            [[maybe_unused]] std::size_t size) {
  if constexpr (std::is_pointer_v<Iterator>) {
    constexpr std::array<std::string_view, 5> names{"input 1", "input 2", "input 3", "input 4", "a later input"};
    return {names[std::min(place, names.size() - 1)], column, size * sizeof(*column)};
  } else {
    return {};
  }
}

/// `check_memory`, with the columns as its inputs.
template <class Samples>
void check_samples(const context& ctx, const Samples& samples, std::initializer_list<named_bytes> outputs = {}) {
  std::size_t place = 0;
  cuda::std::apply(
      [&](const auto&... column) { check_memory(ctx, {bytes_of_column(place++, column, samples.size)...}, outputs); },
      samples.columns);
}

/// Calls `visit` on consecutive pieces of at most `most` samples; on one empty piece if there are no samples.
template <class Samples, class Visitor>
void for_each_chunk(const Samples& samples, std::size_t most, Visitor visit) {
  std::size_t first = 0;
  do {
    visit(samples.subrange(first, std::min(most, samples.size - first)));
    first += most;
  } while (first < samples.size);
}

}  // namespace detail

/// `size` samples from random-access iterators.
template <class... Iterators>
auto samples(std::size_t size, Iterators... columns) {
  return sample_columns<decltype(detail::read_only(columns))...>{size, {detail::read_only(columns)...}};
}

/// Samples from containers or spans of one length.
template <contiguous First, contiguous... Rest>
auto samples(const First& first, const Rest&... rest) {
  for (const std::size_t size : {as_span(first).size(), as_span(rest).size()...}) {
    if (size != as_span(first).size()) {
      throw argument_error("the first column has ", first.size(), " samples but another has ", size);
    }
  }
  return samples(first.size(), as_span(first).data(), as_span(rest).data()...);
}

/// What a key functor returns to drop a sample. Any other key outside the bins does as well.
inline constexpr std::uint32_t no_bin = UINT32_MAX;

namespace detail {

/// Narrows a key to 32 bits such that one outside the bins stays outside.
template <std::integral Key>
HEDDLE_HOST_DEVICE constexpr std::uint32_t narrow_key(Key key) {
  if constexpr (sizeof(Key) > sizeof(std::uint32_t)) {
    return static_cast<std::make_unsigned_t<Key>>(key) < no_bin ? static_cast<std::uint32_t>(key) : no_bin;
  } else {
    return static_cast<std::uint32_t>(key);
  }
}

}  // namespace detail
}  // namespace heddle
