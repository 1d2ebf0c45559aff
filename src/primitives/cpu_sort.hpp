#pragma once

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/view.hpp>

namespace heddle::detail {

/// Thrust's OpenMP radix sort, on the executor's threads. Compiled for 16- and 32-bit unsigned keys.
template <class Key>
void sort_keys(const cpu_executor& exec, span<Key> keys);

/// Stable. Compiled for the types that `sort_pairs` is.
template <class Key, class Payload>
void sort_by_key(const cpu_executor& exec, span<Key> keys, span<Payload> payloads);

}  // namespace heddle::detail
