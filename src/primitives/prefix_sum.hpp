#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/buffer.hpp>
#include <heddle/primitives/for_each.hpp>

namespace heddle::detail {

void exclusive_sum_in_place(const context& ctx, span<std::int64_t> values);

template <class Size>
struct store_size {
  Size size_of;
  std::size_t count;
  std::int64_t* sizes;

  HEDDLE_CALLS_EITHER_SIDE
  HEDDLE_HOST_DEVICE void operator()(std::size_t i) const { sizes[i] = i < count ? size_of(i) : 0; }
};

/// The `count` + 1 offsets of pieces whose sizes are `size_of(i)`. The last is their total.
template <class Executor, class Size>
buffer<std::int64_t> offsets_of(const Executor& exec, std::size_t count, Size size_of) {
  buffer<std::int64_t> offsets(exec.context(), count + 1);
  for_each_index(exec, count + 1, store_size<Size>{size_of, count, offsets.data()});
  exclusive_sum_in_place(exec.context(), as_span(offsets));
  return offsets;
}

}  // namespace heddle::detail
