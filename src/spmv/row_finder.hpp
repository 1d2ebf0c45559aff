// The row of any entry of a CSR matrix, in a few steps.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/segments.hpp>

namespace heddle::detail {

/// A column of samples. It searches only between the rows of two landmark entries.
template <class Offset>
struct row_of_entry {
  using value_type = std::int32_t;
  static constexpr std::int64_t spacing = 128;

  const Offset* offsets;
  const std::int32_t* landmark_rows;
  std::int64_t origin = 0;

  HEDDLE_HOST_DEVICE row_of_entry operator+(std::ptrdiff_t entries) const {
    return {offsets, landmark_rows, origin + entries};
  }

  HEDDLE_HOST_DEVICE std::int32_t operator[](std::int64_t entry) const {
    const std::int32_t* around = landmark_rows + static_cast<std::uint64_t>(origin + entry) / spacing;
    return segment_holding(offsets, around[0], around[1], static_cast<Offset>(origin + entry));
  }
};

template <class Offset>
struct find_landmark_row {
  segment_list<Offset> rows;
  std::int32_t* landmark_rows;

  HEDDLE_HOST_DEVICE void operator()(std::int64_t landmark) const {
    const std::int64_t entry = landmark * row_of_entry<Offset>::spacing;
    landmark_rows[landmark] = segment_holding(rows.offsets, 0, static_cast<std::int32_t>(rows.count - 1),
                                              static_cast<Offset>(entry < rows.items ? entry : rows.items - 1));
  }
};

/// Owns the landmarks of a `row_of_entry`.
template <class Offset>
class row_finder {
 public:
  template <class Executor>
  row_finder(const Executor& exec, const segment_list<Offset>& rows)
      : offsets_(rows.offsets),
        landmark_rows_(exec.context(), ceil_div(rows.items, row_of_entry<Offset>::spacing) + 1) {
    for_each_index(exec, landmark_rows_.size(), find_landmark_row<Offset>{rows, landmark_rows_.data()});
  }

  row_of_entry<Offset> view() const { return {offsets_, landmark_rows_.data()}; }

 private:
  const Offset* offsets_;
  buffer<std::int32_t> landmark_rows_;
};

}  // namespace heddle::detail
