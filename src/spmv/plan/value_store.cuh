// A plan's values: themselves, or bytes that index a table in shared memory.
//
// A lane reads a record of consecutive slots. A record of over 16 bytes is dealt out over planes, 16 bytes to each, so
// that every load of a warp is contiguous.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/primitives/cuda/lane_items.cuh>

namespace heddle::detail {

inline constexpr unsigned value_table_capacity = 256;

/// The slots of one layout.
struct slot_array {
  std::size_t records;
  unsigned per_record;

  __host__ __device__ std::size_t size() const { return records * per_record; }

  /// Where a slot is kept, among elements of this many bytes.
  __device__ std::size_t position(std::size_t slot, unsigned element_bytes) const {
    const unsigned per_vector = min(per_record, static_cast<unsigned>(sizeof(uint4)) / element_bytes);
    const unsigned item = slot & (per_record - 1);
    return (item / per_vector * records + slot / per_record) * per_vector + item % per_vector;
  }
};

template <class T, bool Coded, int PerRecord>
struct value_store {
  using stored_type = std::conditional_t<Coded, std::uint8_t, T>;
  using record = lane_items<stored_type, PerRecord>;

  const std::byte* slots;
  std::size_t records;
  const T* table;

  __device__ record load(std::size_t index) const {
    record items;
    items.load_planes(reinterpret_cast<const typename record::vector*>(slots) + index, records);
    return items;
  }

  __device__ T decode(stored_type stored) const {
    if constexpr (Coded) {
      return table[stored];
    } else {
      return stored;
    }
  }
};

}  // namespace heddle::detail
