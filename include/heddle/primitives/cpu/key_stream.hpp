// The loop that every keyed primitive shares on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/std/tuple>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/prefetch.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

using key_batch = std::array<std::uint32_t, count_tuning::cpu_batch>;

/// The hardware's prefetcher falls behind while a batch is being counted.
template <class Iterator>
void prefetch_ahead([[maybe_unused]] Iterator batch) {
  if constexpr (std::is_pointer_v<Iterator>) {
    prefetch(batch, count_tuning::cpu_prefetch_bytes, count_tuning::cpu_batch * sizeof(*batch));
  }
}

/// Something to index for the `size` items from `first`.
template <class Iterator>
auto batch_of(const Iterator& column, std::size_t first, [[maybe_unused]] int size) {
  if constexpr (batched_column<Iterator>) {
    struct {
      typename Iterator::value_type items[count_tuning::cpu_batch];
      auto operator[](int i) const { return items[i]; }
    } batch;
    column.template read<1>({first, 0, static_cast<std::uint32_t>(size - 1)}, batch.items);
    return batch;
  } else {
    const Iterator items = column + static_cast<std::ptrdiff_t>(first);
    prefetch_ahead(items);
    return items;
  }
}

/// Calls `visit(first, size, columns...)` on each batch in one of `parts` shares of the samples.
template <class Samples, class Visitor>
void for_each_batch_of_columns(const Samples& samples, std::size_t part, std::size_t parts, Visitor visit) {
  constexpr std::size_t most = count_tuning::cpu_batch;
  const index_range batches = even_share(ceil_div(samples.size, most), part, parts);
  const auto columns = samples.columns;  // a local, which no store can change
  for (std::size_t first = batches.first * most; first < batches.last() * most; first += most) {
    const auto size = static_cast<int>(std::min(most, samples.size - first));
    cuda::std::apply([&](const auto&... column) { visit(first, size, batch_of(column, first, size)...); }, columns);
  }
}

/// Calls `visit(first, keys)` on each batch of a share. The last batch is padded with `no_bin`. The visitor may change
/// the keys.
template <class Samples, class Key, class Visitor>
void for_each_batch(const Samples& samples, std::size_t part, std::size_t parts, Key key, Visitor visit) {
  constexpr int most = count_tuning::cpu_batch;
  for_each_batch_of_columns(samples, part, parts, [&](std::size_t first, int size, const auto&... column) {
    key_batch keys;
    if (size == most) {
      for (int i = 0; i < most; ++i) keys[i] = narrow_key(key(column[i]...));
    } else {
      for (int i = 0; i < most; ++i) keys[i] = i < size ? narrow_key(key(column[i]...)) : no_bin;
    }
    visit(first, keys);
  });
}

/// Calls `visit(bin, value)` on each sample of a share whose key is below `bins`.
template <class Samples, class Key, class Value, class Visitor>
void for_each_pair(const Samples& samples, std::size_t part, std::size_t parts, Key key, Value value, std::size_t bins,
                   Visitor visit) {
  for_each_batch_of_columns(samples, part, parts, [&](std::size_t, int size, const auto&... column) {
    for (int i = 0; i < size; ++i) {
      const std::uint32_t bin = narrow_key(key(column[i]...));
      if (bin < bins) visit(bin, value(column[i]...));
    }
  });
}

}  // namespace heddle::detail
