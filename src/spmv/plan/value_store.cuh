// A plan's values: themselves, or bytes that index a table in shared memory.
//
// A lane reads a record of consecutive slots. Records of over 16 bytes are interleaved in groups of 32, 16 bytes at a
// time, so that each load of a warp is contiguous.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/lane_items.cuh>

namespace heddle::detail {

inline constexpr unsigned value_table_capacity = 256;

__device__ inline std::size_t first_vector_of(std::size_t record, unsigned vectors_per_record) {
  return record / warp_size * warp_size * vectors_per_record + record % warp_size;
}

/// The slots of one layout.
struct slot_array {
  std::size_t records;
  unsigned per_record;

  __host__ __device__ std::size_t size() const { return round_up(records, warp_size) * per_record; }

  /// Where a slot is kept, among elements of this many bytes.
  __device__ std::size_t position(std::size_t slot, unsigned element_bytes) const {
    const unsigned per_vector = min(per_record, static_cast<unsigned>(sizeof(uint4)) / element_bytes);
    const unsigned item = slot & (per_record - 1);
    return (first_vector_of(slot / per_record, per_record / per_vector) + item / per_vector * warp_size) * per_vector +
           item % per_vector;
  }
};

template <class T, bool Coded, int PerRecord>
struct value_store {
  using stored_type = std::conditional_t<Coded, std::uint8_t, T>;
  using record = lane_items<stored_type, PerRecord>;

  const std::byte* slots;
  const T* table;

  __device__ record load(std::size_t index) const {
    record items;
    items.load_strided(
        reinterpret_cast<const typename record::vector*>(slots) + first_vector_of(index, record::vectors), warp_size);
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
