#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <heddle/primitives/cpu/executor.hpp>
#include <heddle/primitives/reduction.hpp>
#include <heddle/primitives/segments.hpp>

namespace heddle {
namespace detail {

/// Hides a loop's index from GCC's vectoriser, whose set-up makes short segments a third slower.
template <class Index>
void keep_scalar(Index& index) {
  asm("" : "+r"(index));
}

/// Combines four items before it touches the running result, which shortens the chain of latencies and keeps the order.
template <class Offset, class Transform, class T, class Operator>
T reduce_items(Offset first, Offset last, const Transform& transform, const reduction<T, Operator>& reduce) {
  T result = reduce.identity;
  for (; last - first >= 4; first += 4) {
    keep_scalar(first);
    const T front = reduce.combine(T(transform(first)), T(transform(first + 1)));
    const T back = reduce.combine(T(transform(first + 2)), T(transform(first + 3)));
    result = reduce.combine(result, T(reduce.combine(front, back)));
  }
  for (; first < last; ++first) {
    keep_scalar(first);
    result = reduce.combine(result, T(transform(first)));
  }
  return result;
}

/// Takes its functors by value, so that they stay in registers across the stores of `output`.
template <class Offsets, class Transform, class Reduction, class Output>
void reduce_whole_segments(Offsets offsets, std::int64_t first, std::int64_t last, Transform transform,
                           Reduction reduce, Output output) {
  for (std::int64_t segment = first; segment < last; ++segment) {
    output(segment, reduce_items(offsets[segment], offsets[segment + 1], transform, reduce));
  }
}

}  // namespace detail

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
void segmented_reduce(const cpu_executor& exec, const segment_list<Offset, Offsets>& list, Transform transform,
                      reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  check_segments(exec.context(), list, output);
  // A share's first segment may have begun in earlier shares, so it is finished afterwards.
  struct loose_ends {
    std::int64_t first_segment;
    bool finishes_it;
    T head;
    T tail;
  };
  const std::size_t parts = exec.threads_for(path_length(list));
  std::vector<loose_ends> shares(parts, {0, false, reduce.identity, reduce.identity});

  exec.run_tasks(parts, [&](std::size_t part) {
    const index_range steps = even_share(path_length(list), part, parts);
    const path_point from = point_after(list, steps.first);
    const path_point to = point_after(list, steps.last());
    loose_ends& share = shares[part];
    share.first_segment = from.segment;
    share.finishes_it = to.segment > from.segment;
    auto tail_start = static_cast<Offset>(from.item);
    if (share.finishes_it) {
      share.head = reduce_items(tail_start, list.offsets[from.segment + 1], transform, reduce);
      reduce_whole_segments(list.offsets, from.segment + 1, to.segment, transform, reduce, output);
      tail_start = list.offsets[to.segment];
    }
    share.tail = reduce_items(tail_start, static_cast<Offset>(to.item), transform, reduce);
  });

  T open = reduce.identity;
  for (const loose_ends& share : shares) {
    if (share.finishes_it) output(share.first_segment, T(reduce.combine(open, share.head)));
    open = share.finishes_it ? share.tail : T(reduce.combine(open, share.tail));
  }
}

/// A CPU has no lanes to give a segment: its threads each take an equal number of whole segments.
template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
void segmented_reduce_by_lanes(const cpu_executor& exec, const segment_list<Offset, Offsets>& list, unsigned lanes,
                               Transform transform, reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  check_lanes(lanes);
  check_segments(exec.context(), list, output);
  const std::size_t parts = exec.threads_for(path_length(list));
  exec.run_tasks(parts, [&](std::size_t part) {
    const index_range share = even_share(list.count, part, parts);
    reduce_whole_segments(list.offsets, share.first, share.last(), transform, reduce, output);
  });
}

}  // namespace heddle
