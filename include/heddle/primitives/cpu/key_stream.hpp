// The loop that every keyed primitive shares on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <cuda/std/tuple>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/samples.hpp>

namespace heddle::detail {

using key_batch = std::array<std::uint32_t, count_tuning::cpu_batch>;

/// The hardware's prefetcher falls behind while a batch is being counted.
template <class Iterator>
void prefetch_ahead([[maybe_unused]] Iterator batch) {
  if constexpr (std::is_pointer_v<Iterator>) {
    const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(batch) + count_tuning::cpu_prefetch_bytes;
    for (std::size_t offset = 0; offset < count_tuning::cpu_batch * sizeof(*batch); offset += 64) {
      __builtin_prefetch(reinterpret_cast<const void*>(ahead + offset));  // NOLINT(performance-no-int-to-ptr)
    }
  }
}

/// Calls `visit(first, keys)` on each batch in one of `parts` shares of the samples. The last batch is padded with
/// `no_bin`. The visitor may change the keys.
template <class Samples, class Key, class Visitor>
void for_each_batch(const Samples& samples, std::size_t part, std::size_t parts, Key key, Visitor visit) {
  constexpr int size = count_tuning::cpu_batch;
  const index_range batches = even_share(ceil_div(samples.size, size), part, parts);
  for (std::size_t first = batches.first * size; first < batches.last() * size; first += size) {
    key_batch keys;
    const auto left = static_cast<int>(std::min<std::size_t>(size, samples.size - first));
    const auto compute_keys = [&](auto... column) {
      (prefetch_ahead(column), ...);
      if (left == size) {
        for (int i = 0; i < size; ++i) keys[i] = narrow_key(key(column[i]...));
      } else {
        for (int i = 0; i < size; ++i) keys[i] = i < left ? narrow_key(key(column[i]...)) : no_bin;
      }
    };
    cuda::std::apply(compute_keys, samples.subrange(first, left).columns);
    visit(first, keys);
  }
}

}  // namespace heddle::detail
