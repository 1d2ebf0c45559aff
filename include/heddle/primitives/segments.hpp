// Items cut into consecutive segments, and how to share them out evenly.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/context.hpp>
#include <heddle/detail/arithmetic.hpp>
#include <heddle/detail/host_device.hpp>
#include <heddle/error.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/view.hpp>

namespace heddle {

/// Segment s is the items from `offsets[s]` up to `offsets[s + 1]`. The offsets rise from 0 to `items`.
template <class Offset, class Offsets = const Offset*>
struct segment_list {
  Offsets offsets;
  std::int64_t count;
  std::int64_t items;
};

/// `items` is passed in because the last offset may be on the device.
template <contiguous Offsets>
auto segments(const Offsets& offsets, std::size_t items) {
  const auto view = as_span(offsets);
  if (view.empty()) throw argument_error("offsets is empty; it needs one more element than there are segments");
  using offset = std::remove_const_t<typename decltype(view)::element_type>;
  return segment_list<offset>{view.data(), static_cast<std::int64_t>(view.size() - 1),
                              static_cast<std::int64_t>(items)};
}

namespace detail {

template <class Function>
struct computed_offsets {
  Function offset_of;
  std::int64_t origin = 0;

  HEDDLE_HOST_DEVICE computed_offsets operator+(std::int64_t segments) const { return {offset_of, origin + segments}; }

  HEDDLE_CALLS_EITHER_SIDE
  HEDDLE_HOST_DEVICE std::int64_t operator[](std::int64_t segment) const { return offset_of(origin + segment); }
};

struct multiple_of {
  std::size_t step;

  HEDDLE_HOST_DEVICE std::int64_t operator()(std::int64_t i) const { return static_cast<std::int64_t>(i * step); }
};

}  // namespace detail

/// `count` segments whose offsets are not stored: `offset_of(s)` gives each, from 0 to `count`.
template <class Function>
auto segments(std::size_t count, std::size_t items, Function offset_of) {
  return segment_list<std::int64_t, detail::computed_offsets<Function>>{
      {offset_of}, static_cast<std::int64_t>(count), static_cast<std::int64_t>(items)};
}

inline auto equal_segments(std::size_t count, std::size_t length) {
  return segments(count, count * length, detail::multiple_of{length});
}

namespace detail {

template <class Offset, class Offsets, class Output>
void check_segments(const context& ctx, const segment_list<Offset, Offsets>& list, const Output& output) {
  named_bytes offsets{};
  if constexpr (std::is_pointer_v<Offsets>) offsets = {"offsets", list.offsets, (list.count + 1) * sizeof(Offset)};
  check_memory(ctx, {offsets}, {bytes_written(output, list.count)});
}

inline void check_lanes(unsigned lanes) {
  if (lanes > 32 || !std::has_single_bit(lanes)) {
    throw argument_error("lanes is ", lanes, ", not a power of two up to 32");
  }
}

/// The merge path takes a step for each item and one for the end of each segment. Equal stretches of it are equal work,
/// however long or empty the segments are.
struct path_point {
  std::int64_t segment;
  std::int64_t item;
};

template <class Offset, class Offsets>
HEDDLE_HOST_DEVICE std::int64_t path_length(const segment_list<Offset, Offsets>& list) {
  return list.count + list.items;
}

/// The step at which `segment` starts.
template <class Offset, class Offsets>
HEDDLE_HOST_DEVICE std::int64_t first_step_of(const segment_list<Offset, Offsets>& list, std::int64_t segment) {
  return segment + static_cast<std::int64_t>(list.offsets[segment]);
}

template <class Offset, class Offsets>
HEDDLE_HOST_DEVICE path_point point_after(const segment_list<Offset, Offsets>& list, std::int64_t steps) {
  const auto is_unfinished = [&](std::int64_t segment) { return first_step_of(list, segment + 1) > steps; };
  const std::int64_t segment = first_where(std::int64_t{0}, list.count, is_unfinished);
  return {segment, steps - segment};
}

/// The segment, from `first` to `last` inclusive, that holds `item`.
template <class Offset, class Index>
HEDDLE_HOST_DEVICE Index segment_holding(const Offset* offsets, Index first, Index last,
                                         std::type_identity_t<Offset> item) {
  return first_where(first, last, [&](Index segment) { return offsets[segment + 1] > item; });
}

}  // namespace detail
}  // namespace heddle
