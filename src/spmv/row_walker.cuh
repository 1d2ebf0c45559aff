// The rows of a CSR matrix's entries, for a warp that goes through them in order. It needs no set-up.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/cuda/tile_stream.cuh>
#include <heddle/primitives/cuda/warp_search.cuh>
#include <heddle/primitives/segments.hpp>

namespace heddle::detail {

/// A column of samples that only a `tile_stream` can read.
template <class Offset>
struct walked_rows {
  using value_type = std::int32_t;

  const Offset* offsets;
  std::int32_t rows;
};

/// The lanes hold the ends of the next 31 rows, and each entry counts those that it is past, by a search with shuffles.
template <class Offset, int Items>
struct tile_reader<walked_rows<Offset>, Items> {
  static constexpr bool reads_in_order = true;
  static constexpr int window = warp_size - 1;
  static constexpr int most_windows = 8;

  __device__ void seek(const walked_rows<Offset>& column, std::size_t first) {
    warp_search search(0, column.rows);
    const auto ends_after = [&](std::int64_t row) { return column.offsets[row + 1] > static_cast<Offset>(first); };
    while (!search.done()) search.narrow(search.probe(ends_after));
    items[Items - 1] = static_cast<std::int32_t>(search.result());
  }

  __device__ void read(const walked_rows<Offset>& column, const tile_request& request) {
    const std::size_t first = request.first;
    const unsigned last_offset = request.last_offset;
    const auto offset_of = [&](int i) { return static_cast<int>(min(i * warp_size + lane_index(), last_offset)); };
    const std::int32_t first_row = from_lane(items[Items - 1], warp_size - 1);
    for (std::int32_t& row : items) row = first_row;

#pragma unroll 1
    for (int done = 0; done < most_windows * window; done += window) {
      const Offset row_end =
          column.offsets[min(std::int64_t{first_row} + done + lane_index() + 1, std::int64_t{column.rows})];
      const auto end = static_cast<int>(min(row_end - static_cast<Offset>(first), Offset{Items * warp_size}));
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        int past = 0;
#pragma unroll
        for (int step = warp_size / 2; step > 0; step /= 2) {
          past += from_lane(end, past + step - 1) <= offset_of(i) ? step : 0;
        }
        items[i] += past;
      }
      if (from_lane(end, window - 1) > static_cast<int>(last_offset)) return;
    }
    // There are many empty rows, which a binary search skips.
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      items[i] = segment_holding(column.offsets, items[i], column.rows - 1, static_cast<Offset>(first + offset_of(i)));
    }
  }

  std::int32_t items[Items] = {};
};

}  // namespace heddle::detail
