// Each resident warp finds stretches of the merge path and reduces them. After one barrier across the grid, the
// warp where a split segment ends joins its pieces. So there is one launch, and the order of operations is fixed.
#pragma once

#include <algorithm>
#include <cstdint>

#include <heddle/primitives/cuda/dynamic_shared.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/grid_barrier.cuh>
#include <heddle/primitives/cuda/warp_search.cuh>
#include <heddle/primitives/cuda/warp_segments.cuh>
#include <heddle/primitives/segments.hpp>

namespace heddle {
namespace detail {

inline constexpr unsigned segmented_threads = 1024;

/// `point_after` for both ends of a warp's stretch.
template <class Offset, class Offsets>
__device__ void find_stretch(const segment_list<Offset, Offsets>& list, std::int64_t first_step, std::int64_t last_step,
                             path_point& from, path_point& to) {
  const auto search_for = [&](std::int64_t steps) {
    return warp_search(max(steps - list.items, std::int64_t{0}), min(steps, list.count));
  };
  const auto probe = [&](const warp_search& search, std::int64_t steps) {
    return search.probe([&](std::int64_t segment) { return first_step_of(list, segment + 1) > steps; });
  };
  warp_search first = search_for(first_step);
  warp_search last = search_for(last_step);
  while (!first.done() || !last.done()) {
    const bool first_probed = probe(first, first_step);
    const bool last_probed = probe(last, last_step);
    first.narrow(first_probed);
    last.narrow(last_probed);
  }
  from = {first.result(), first_step - first.result()};
  to = {last.result(), last_step - last.result()};
}

/// The first segment of a stretch.
struct split_segment {
  std::int64_t first_stretch;  ///< Where it starts, if it has pieces to join; else the stretch's own number.
  std::int64_t segment;
};

/// What a stretch leaves of the segments that it shares with others.
template <class T>
struct loose_ends {
  split_segment* splits;
  T* heads;
  T* tails;
};

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
__device__ __forceinline__ void reduce_stretch(warp_segments<T, Operator>& reducer,
                                               const segment_list<Offset, Offsets>& list, int index, std::int64_t steps,
                                               const Transform& transform, const T& identity, const Output& output,
                                               const loose_ends<T>& left) {
  using reducer_type = warp_segments<T, Operator>;
  path_point from{};
  path_point to{};
  find_stretch(list, min(index * steps, path_length(list)), min((index + 1) * steps, path_length(list)), from, to);
  const std::int64_t first_segment = from.segment;
  const auto origin = static_cast<Offset>(from.item / warp_size * warp_size);  // so that loads are aligned
  const stretch work{static_cast<int>(from.item - origin), static_cast<int>(to.item - origin),
                     static_cast<int>(to.segment - first_segment)};
  const Offsets ends = list.offsets + (first_segment + 1);
  const int first_stretch = index == 0 ? 0 : static_cast<int>(first_step_of(list, first_segment) / steps);
  const bool has_head = first_stretch < index && work.segments > 0;

  const auto load = [&](int tile, T(&values)[reducer_type::items]) {
    if (work.first == work.last) {
      for (T& value : values) value = identity;
      return;
    }
#pragma unroll
    for (int i = 0; i < reducer_type::items; ++i) {
      // Clamped, not skipped: without branches, the loads of all items are in flight together.
      const int position = tile + i * warp_size + lane_index();
      const int inside = min(max(position, work.first), work.last - 1);
      const T value = transform(static_cast<Offset>(origin + inside));
      values[i] = position == inside ? value : identity;
    }
  };
  const auto emit = [&](int segment, const T& result) {
    if (segment == 0 && has_head) {
      left.heads[index] = result;
    } else {
      output(first_segment + segment, result);
    }
  };
  const T tail = reducer.reduce(work, ends, origin, load, emit);
  if (lane_index() != 0) return;
  left.tails[index] = tail;
  left.splits[index] = {has_head ? first_stretch : index, first_segment};
}

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
__global__ void __launch_bounds__(segmented_threads, 1)
    segmented_reduce_kernel(segment_list<Offset, Offsets> list, int stretches, std::int64_t steps, Transform transform,
                            reduction<T, Operator> reduce, Output output, loose_ends<T> left) {
  using reducer_type = warp_segments<T, Operator>;
  const unsigned block_warp = from_lane(threadIdx.x / warp_size, 0);  // which shows the compiler that the lanes agree
  reducer_type reducer(dynamic_shared<typename reducer_type::storage>()[block_warp], reduce);
  const int warps = static_cast<int>(gridDim.x * (blockDim.x / warp_size));
  const int warp = static_cast<int>(blockIdx.x * (blockDim.x / warp_size) + block_warp);
#pragma unroll 1
  for (int index = warp; index < stretches; index += warps) {
    reduce_stretch(reducer, list, index, steps, transform, reduce.identity, output, left);
  }
  if (stretches == 1) return;

  grid_barrier finished;
  split_segment split = left.splits[warp];  // loaded while the grid gathers
  finished.wait();
#pragma unroll 1
  for (int index = warp; index < stretches;) {
    if (split.first_stretch < index) {
      const T before =
          join_pieces(left.tails + split.first_stretch, static_cast<int>(index - split.first_stretch), reduce);
      const T result = reduce.combine(before, left.heads[index]);
      if (lane_index() == warp_size - 1) output(split.segment, result);
    }
    index += warps;
    if (index < stretches) split = left.splits[index];
  }
}

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
__global__ void segmented_lanes_kernel(segment_list<Offset, Offsets> list, unsigned lanes, Transform transform,
                                       reduction<T, Operator> reduce, Output output) {
  const std::int64_t segment = (std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x) >> __popc(lanes - 1);
  const unsigned member = threadIdx.x & (lanes - 1);
  constexpr int abreast = sizeof(T) <= sizeof(double) ? 8 : 4;  // loads in flight
  T result = reduce.identity;
  if (segment < list.count) {
    const std::int64_t last = list.offsets[segment + 1];
#pragma unroll 1
    for (std::int64_t item = std::int64_t{member} + list.offsets[segment]; item < last; item += abreast * lanes) {
      T values[abreast];
#pragma unroll
      for (int i = 0; i < abreast; ++i) {
        values[i] = item + i * lanes < last ? T(transform(static_cast<Offset>(item + i * lanes))) : reduce.identity;
      }
#pragma unroll
      for (const T& value : values) result = reduce.combine(result, value);
    }
  }
  result = combine_lanes_below(result, member, reduce.combine, lanes);
  if (segment < list.count && member == lanes - 1) output(segment, result);
}

}  // namespace detail

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
void segmented_reduce(const cuda_executor& exec, const segment_list<Offset, Offsets>& list, Transform transform,
                      reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  check_segments(exec.context(), list, output);
  if (list.count == 0) return;
  const auto kernel = segmented_reduce_kernel<Offset, Offsets, Transform, T, Operator, Output>;
  constexpr std::size_t warp_bytes = sizeof(typename warp_segments<T, Operator>::storage);

  // A stretch that fits one tile, with its lead-in to an aligned item, is the least that is worth a warp.
  const std::size_t useful_warps = ceil_div(path_length(list), tile_shape<T>::size - warp_size);
  // Long segments of wide items need fewer warps to keep memory busy, and their gathers gain from the L1 that this
  // frees.
  const bool spares_l1 = sizeof(T) > sizeof(float) && list.items / list.count >= 4 * tile_shape<T>::size;
  const std::size_t block_warps = segmented_threads / warp_size * (spares_l1 ? 3 : 4) / 4;
  const launch_shape shape = exec.spread_warps(kernel, useful_warps, block_warps, warp_bytes);
  // What a transform gathers mostly lies near its segment's number, as in a banded matrix. So the grid takes as many
  // segments at a time as a quarter of L2 has room for.
  const std::size_t rounds = ceil_div(list.count * sizeof(T), exec.context().hardware().l2_cache / 4);
  const std::size_t stretches = shape.warps() * std::min(rounds, ceil_div(useful_warps, shape.warps()));
  if (path_length(list) / stretches > INT32_MAX / 2)
    throw unsupported_error(list.items, " items are too many for one call");
  buffer<T> pieces(exec.context(), 2 * stretches);
  buffer<split_segment> splits(exec.context(), stretches);
  exec.launch(kernel, shape, list, static_cast<int>(stretches), ceil_div(path_length(list), stretches), transform,
              reduce, output, loose_ends<T>{splits.data(), pieces.data(), pieces.data() + stretches});
}

template <class Offset, class Offsets, class Transform, class T, class Operator, class Output>
void segmented_reduce_by_lanes(const cuda_executor& exec, const segment_list<Offset, Offsets>& list, unsigned lanes,
                               Transform transform, reduction<T, Operator> reduce, Output output) {
  using namespace detail;
  check_lanes(lanes);
  check_segments(exec.context(), list, output);
  if (list.count == 0) return;
  constexpr unsigned threads = 256;
  const std::int64_t blocks = ceil_div(list.count, threads / lanes);
  if (blocks > INT32_MAX) throw unsupported_error(list.count, " segments at ", lanes, " lanes each exceed a grid");
  exec.launch(segmented_lanes_kernel<Offset, Offsets, Transform, T, Operator, Output>,
              {static_cast<unsigned>(blocks), threads}, list, lanes, transform, reduce, output);
}

}  // namespace heddle
