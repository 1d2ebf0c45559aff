// The loop that every keyed primitive shares on the CPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <cuda/std/tuple>

#include <heddle/detail/arithmetic.hpp>
#include <heddle/primitives/count_tuning.hpp>
#include <heddle/primitives/samples.hpp>
#include <heddle/view.hpp>

namespace heddle::detail {

/// Calls `visit(first, keys)` on the samples in `range`, a batch at a time. The visitor may change the keys.
template <class Samples, class Key, class Visitor>
void for_each_batch(const Samples& samples, index_range range, const Key& key, Visitor visit) {
  std::array<std::uint32_t, count_tuning::cpu_batch> keys;
  for (std::size_t first = range.first; first < range.last(); first += keys.size()) {
    const auto size = static_cast<int>(std::min(keys.size(), range.last() - first));
    const auto compute_keys = [&keys, size, key](auto... column) {
      for (int i = 0; i < size; ++i) keys[i] = narrow_key(key(column[i]...));
    };
    cuda::std::apply(compute_keys, samples.subrange(first, size).columns);
    visit(first, span<std::uint32_t>(keys.data(), size));
  }
}

}  // namespace heddle::detail
