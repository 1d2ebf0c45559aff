#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <heddle/primitives/segmented_reduce.hpp>

namespace heddle::detail {

/// The reduction of `transform(i)` for i below `count`, on the host. Blocks.
template <class Executor, class Transform, class T, class Operator>
T reduce_to_host(const Executor& exec, std::size_t count, Transform transform, reduction<T, Operator> reduce) {
  buffer<T> result(exec.context(), 1);
  segmented_reduce(exec, equal_segments(1, count), transform, reduce, store_to{result.data()});
  return result.read(0);
}

template <class Predicate>
struct index_if {
  Predicate holds;

  HEDDLE_HOST_DEVICE std::int64_t operator()(std::int64_t i) const { return holds(i) ? i : INT64_MAX; }
};

/// The least i below `count` for which `holds(i)`, or `count`. Blocks.
template <class Executor, class Predicate>
std::size_t find_first(const Executor& exec, std::size_t count, Predicate holds) {
  return std::min<std::size_t>(count,
                               reduce_to_host(exec, count, index_if<Predicate>{holds}, minimum_of<std::int64_t>()));
}

}  // namespace heddle::detail
