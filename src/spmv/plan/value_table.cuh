#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <heddle/buffer.hpp>

#include "spmv/plan/value_store.cuh"

namespace heddle::detail {

/// A plan's values, in the slots that its index layout gives them. Slots that no entry has hold zeros.
template <class T>
struct plan_values {
  buffer<T> table;  ///< If not empty, a slot is a byte that indexes it.
  buffer<std::byte> slots;
};

/// Slots are numbered through both layouts. Uses a table if `may_use_table` and there are at most 256 distinct bit
/// patterns. Blocks.
template <class T>
plan_values<T> encode_values(const context& ctx, span<const T> values, const std::int64_t* slot_of_entry,
                             const std::array<slot_array, 2>& layouts, bool may_use_table);

}  // namespace heddle::detail
