// A warp's reduction of one stretch of the merge path, a tile of items at a time.
//
// A tile is scanned in registers, restarting at each segment's end. Then a lane per segment picks up its result, so
// that output is coalesced and an empty segment needs no special care. Operands keep their order, unless they
// are numbers being summed, and there are no atomics.
#pragma once

#include <cstdint>
#include <type_traits>

#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/shuffle.cuh>
#include <heddle/primitives/reduction.hpp>

namespace heddle::detail {

/// Positions count from the start of the first tile.
struct stretch {
  int first;  ///< Its items are [first, last).
  int last;
  int segments;  ///< How many segments end in it.
};

template <class T>
struct tile_shape {
  static_assert(sizeof(T) <= 256 && alignof(T) <= 16, "a tile of these would not fit in shared memory");
  static constexpr int items = sizeof(T) <= 4 ? 8 : sizeof(T) <= 8 ? 4 : 2;  ///< Per lane.
  static constexpr int size = items * warp_size;
};

template <class T, class Operator>
class warp_segments {
 public:
  static constexpr int items = tile_shape<T>::items;
  static constexpr int tile_size = tile_shape<T>::size;

  /// A warp's shared memory.
  class storage {
    friend warp_segments;
    // Padded so that lanes meet no bank twice, whether they take items in runs or in turn.
    static constexpr int run = 4 * items;
    __device__ T& operator[](unsigned position) { return reinterpret_cast<T*>(values_)[position + position / run]; }

    alignas(T) alignas(8) unsigned char values_[(tile_size + tile_size / run) * sizeof(T)];
    alignas(8) std::uint8_t ends_here_[tile_size];
  };

  __device__ warp_segments(storage& shared, const reduction<T, Operator>& reduce) : shared_(shared), reduce_(reduce) {
    clear_marks();
  }

  /// `load(tile, values)` deals out to the lanes, in turn, the tile that starts at position `tile`, with the
  /// identity outside the stretch. `ends[s] - origin` is the position after the stretch's s-th segment. Calls
  /// `emit(s, result)` for each, and returns the result of the items after the last.
  template <class Load, class Offsets, class Offset, class Emit>
  __device__ T reduce(const stretch& work, Offsets ends, Offset origin, Load load, Emit emit) {
    // Loading and using are apart, so that the items' loads start before the wait for this one.
    const auto load_end = [&](int segment) { return ends[min(segment, work.segments - 1)]; };
    const auto position = [&](int segment, Offset end) {
      return segment < work.segments ? static_cast<int>(end - origin) : INT32_MAX;
    };
    const auto end_or_never = [&](int segment) { return position(segment, load_end(segment)); };
    cursor next{0, work.first};
    T open = reduce_.identity;
    // Numbers that are summed may stay in their lanes until a segment ends.
    T in_lane = reduce_.identity;
    bool lanes_hold_items = false;
    const auto gather_lanes = [&] {
      if (!lanes_hold_items) return;
      open =
          reduce_.combine(open, from_lane(combine_lanes_below(in_lane, lane_index(), reduce_.combine), warp_size - 1));
      in_lane = reduce_.identity;
      lanes_hold_items = false;
    };
    int tile = 0;
    do {
      const Offset loaded_end = load_end(next.segment + lane_index());
      T values[items];
      load(tile, values);
      const int first_end = position(next.segment + lane_index(), loaded_end);

      const bool has_ends = __any_sync(all_lanes, first_end <= tile + tile_size);
      if (has_ends || !commutes) transpose(values);
      if (!has_ends) {
        for (const T& value : values) in_lane = reduce_.combine(in_lane, value);
        lanes_hold_items = true;
        if (!commutes) gather_lanes();
        continue;
      }
      gather_lanes();
      for_each_ending(next, first_end, tile, end_or_never, [&](int, int begin, int end, bool is_done) {
        if (is_done && end > begin) shared_.ends_here_[end - 1 - tile] = 1;
      });
      __syncwarp();
      const T before_lane = scan(values, open);
      __syncwarp();
      next = for_each_ending(next, first_end, tile, end_or_never, [&](int segment, int begin, int end, bool is_done) {
        const unsigned last = is_done && end > begin ? end - 1 - tile : 0;
        const T before = from_lane(before_lane, last / items);
        const bool began_in_lane = begin - tile > static_cast<int>(last / items * items);
        const T result = began_in_lane ? shared_[last] : T(reduce_.combine(before, shared_[last]));
        if (is_done) emit(segment, end > begin ? result : reduce_.identity);
      });
      __syncwarp();
    } while ((tile += tile_size) < work.last);
    gather_lanes();
    return open;
  }

 private:
  static constexpr bool commutes = std::is_arithmetic_v<T> && std::is_same_v<Operator, cuda::std::plus<>>;

  /// The first segment that is not finished, and where it begins.
  struct cursor {
    int segment;
    int begin;
  };

  struct alignas(items) lane_marks {
    std::uint8_t ends_here[items];
  };

  __device__ lane_marks& marks() { return reinterpret_cast<lane_marks*>(shared_.ends_here_)[lane_index()]; }

  __device__ void clear_marks() {
    marks() = {};
    __syncwarp();
  }

  /// Calls `visit(segment, begin, end, ends)` with a segment per lane, until one of them runs past the tile.
  template <class EndOf, class Visitor>
  __device__ static cursor for_each_ending(cursor at, int end, int tile, EndOf end_of, Visitor visit) {
    while (true) {
      const int end_below = from_lane_below(end, 1);
      const bool ends = end <= tile + tile_size;
      visit(at.segment + lane_index(), lane_index() == 0 ? at.begin : end_below, end, ends);
      const int ended = __popc(__ballot_sync(all_lanes, ends));
      if (ended > 0) at = {at.segment + ended, from_lane(end, ended - 1)};
      if (ended < warp_size) return at;
      end = end_of(at.segment + lane_index());
    }
  }

  /// Turns items that the lanes took in turn into `items` consecutive ones per lane.
  __device__ void transpose(T (&values)[items]) {
#pragma unroll
    for (int i = 0; i < items; ++i) shared_[i * warp_size + lane_index()] = values[i];
    __syncwarp();
#pragma unroll
    for (int i = 0; i < items; ++i) values[i] = shared_[lane_index() * items + i];
    __syncwarp();
  }

  /// Leaves each lane's running results in shared memory. Returns what came before the lane in its first segment, and
  /// updates `open` from the unfinished result before the tile to the one after it.
  __device__ T scan(const T (&values)[items], T& open) {
    const lane_marks mine = marks();
    marks() = {};
    bool has_end = false;
    T running = reduce_.identity;
#pragma unroll
    for (int i = 0; i < items; ++i) {
      running = reduce_.combine(running, values[i]);
      shared_[lane_index() * items + i] = running;
      if (mine.ends_here[i] != 0) running = reduce_.identity;
      has_end |= mine.ends_here[i] != 0;
    }

    if (lane_index() == 0 && !has_end) running = reduce_.combine(open, running);
    running = combine_lanes_below(running, distance_to_marked(__ballot_sync(all_lanes, has_end)), reduce_.combine);
    const T below = from_lane_below(running, 1);
    const T before_lane = lane_index() == 0 ? open : below;
    open = from_lane(running, warp_size - 1);
    return before_lane;
  }

  storage& shared_;
  reduction<T, Operator> reduce_;
};

/// Combines the pieces of a split segment, in order. Called by a whole warp; the last lane has the result.
template <class T, class Operator>
__device__ T join_pieces(const T* pieces, int count, const reduction<T, Operator>& reduce) {
  const int per_lane = ceil_div(count, warp_size);
  const int first = static_cast<int>(lane_index()) * per_lane;
  T total = reduce.identity;
#pragma unroll 8
  for (int i = first; i < min(first + per_lane, count); ++i) total = reduce.combine(total, pieces[i]);
  return combine_lanes_below(total, lane_index(), reduce.combine);
}

}  // namespace heddle::detail
