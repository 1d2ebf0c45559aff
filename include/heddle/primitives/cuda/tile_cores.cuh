// The two ways in which a block multiplies tiles that are in shared memory, and sums the products in registers.
#pragma once

#include <cstdint>
#include <cstring>

#include <heddle/primitives/cuda/tile_loader.cuh>

namespace heddle::detail {

/// The pitches keep both cores' reads out of each other's banks.
template <class T, int Rows, int Columns, int Depth>
struct shared_tiles {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int a_pitch = Depth + 4;
  static constexpr int b_pitch = Columns + (Columns >= 32 ? 8 : 4);

  alignas(16) T a[Rows][a_pitch];
  alignas(16) T b[Depth][b_pitch];
};

template <class T>
struct alignas(16) four {
  T items[4];

  __device__ static four at(const T& first) { return reinterpret_cast<const four&>(first); }
};

/// A thread sums `Height` x 4 elements. Where that leaves threads over, groups of them share out the depth.
template <class T, int Rows, int Columns, int Depth, int Height>
class scalar_core {
  static constexpr int across = Columns / 4;
  static constexpr int down = Rows / Height;
  static constexpr int groups = product_threads / (across * down);

 public:
  using value_type = T;
  using tiles = shared_tiles<T, Rows, Columns, Depth>;

  __device__ __forceinline__ void multiply(const tiles& shared, int depth, int /*rows*/, int /*columns*/) {
#pragma unroll
    for (int step = 0; step < Depth; step += 4 * groups) {
      const int k = step + 4 * group();
      if (step >= depth) break;
      four<T> b[4];
#pragma unroll
      for (int d = 0; d < 4; ++d) b[d] = four<T>::at(shared.b[k + d][own_column()]);
#pragma unroll
      for (int i = 0; i < Height; ++i) {
        const four<T> a = four<T>::at(shared.a[own_row() + i * down][k]);
#pragma unroll
        for (int d = 0; d < 4; ++d) {
#pragma unroll
          for (int j = 0; j < 4; ++j) sums_[i].items[j] += a.items[d] * b[d].items[j];
        }
      }
    }
  }

  /// Calls `emit(row, column, sum)` on the first `rows` x `columns`. The tiles must be free.
  template <class Emit>
  __device__ __forceinline__ void finish(tiles& shared, int rows, int columns, Emit emit) const {
    if constexpr (groups == 1) {
#pragma unroll
      for (int i = 0; i < Height; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
          if (own_row() + i * down < rows && own_column() + j < columns)
            emit(own_row() + i * down, own_column() + j, sums_[i].items[j]);
        }
      }
    } else {
      static_assert(sizeof(T[groups][Rows][Columns]) <= sizeof(tiles));
      auto& shares = reinterpret_cast<T(&)[groups][Rows][Columns]>(shared);
#pragma unroll
      for (int i = 0; i < Height; ++i)
        reinterpret_cast<four<T>&>(shares[group()][own_row() + i * down][own_column()]) = sums_[i];
      __syncthreads();
#pragma unroll 1
      for (int place = static_cast<int>(threadIdx.x); place < rows * Columns; place += product_threads) {
        T sum = 0;
#pragma unroll
        for (int g = 0; g < groups; ++g) sum += shares[g][place / Columns][place % Columns];
        if (place % Columns < columns) emit(place / Columns, place % Columns, sum);
      }
    }
  }

 private:
  __device__ static int group() { return static_cast<int>(threadIdx.x / (across * down)); }
  __device__ static int own_row() { return static_cast<int>(threadIdx.x / across % down); }
  __device__ static int own_column() { return static_cast<int>(threadIdx.x % across * 4); }

  four<T> sums_[Height] = {};
};

/// Products modulo 2^32 on the tensor cores, which multiply only bytes.
///
/// a b is the sum of 256^s times the products of a's byte i and b's byte s - i, for s below 4. So the dot product of
/// a's four bytes with b's lowest s + 1, reversed, gives one s, and A needs no taking apart at all. Sums may wrap.
template <int Rows, int Columns, int Depth, int WarpRows, int WarpColumns>
class byte_core {
  static constexpr int across = Columns / WarpColumns;
  static constexpr int down_steps = WarpRows / 16;
  static constexpr int across_steps = WarpColumns / 8;
  static_assert(across * (Rows / WarpRows) * warp_size == product_threads);

 public:
  using value_type = std::uint32_t;
  using tiles = shared_tiles<std::uint32_t, Rows, Columns, Depth>;

  __device__ __forceinline__ void multiply(const tiles& shared, int depth, int rows, int columns) {
    if (warp_row() >= rows || warp_column() >= columns) return;
#pragma unroll(Rows* Columns > 32 * 32 ? 2 : 4)
    for (int step = 0; step < depth; step += 8) {
      const int k = step + member();
      std::uint32_t a[down_steps][4];
#pragma unroll
      for (int i = 0; i < down_steps; ++i) {
#pragma unroll
        for (int part = 0; part < 4; ++part)
          a[i][part] = shared.a[warp_row() + 16 * i + 8 * (part % 2) + quad()][k + 4 * (part / 2)];
      }
#pragma unroll
      for (int j = 0; j < across_steps; ++j) {
        const std::uint32_t front = shared.b[k][warp_column() + 8 * j + quad()];
        const std::uint32_t back = shared.b[k + 4][warp_column() + 8 * j + quad()];
#pragma unroll
        for (int s = 0; s < 4; ++s) {
          const unsigned reversed = 0x4440123U >> 4 * (3 - s) & 0xffff;  // byte 4 is 0
#pragma unroll
          for (int i = 0; i < down_steps; ++i)
            multiply_bytes(sums_[i][j][s], a[i], __byte_perm(front, 0, reversed), __byte_perm(back, 0, reversed));
        }
      }
    }
  }

  /// Sums go through shared memory, so that a warp writes a run of one row and not pieces of eight.
  template <class Emit>
  __device__ __forceinline__ void finish(tiles& shared, int rows, int columns, Emit emit) const {
    auto& staged = reinterpret_cast<std::uint32_t (&)[Rows][Columns + 8]>(shared);
    static_assert(sizeof(staged) <= sizeof(shared));
#pragma unroll
    for (int i = 0; i < 2 * down_steps; ++i) {
#pragma unroll
      for (int j = 0; j < across_steps; ++j) {
        const auto total = [&sums = sums_[i / 2][j]](int part) {
          return sums[0][part] + (sums[1][part] << 8) + (sums[2][part] << 16) + (sums[3][part] << 24);
        };
        reinterpret_cast<uint2&>(staged[warp_row() + 8 * i + quad()][warp_column() + 8 * j + 2 * member()]) = {
            total(i % 2 * 2), total(i % 2 * 2 + 1)};
      }
    }
    __syncthreads();
    const auto column = static_cast<int>(threadIdx.x % Columns);
    if (column >= columns) return;
#pragma unroll(Rows > 32 ? 4 : 1)
    for (auto row = static_cast<int>(threadIdx.x / Columns); row < rows; row += product_threads / Columns)
      emit(row, column, staged[row][column]);
  }

 private:
  __device__ static int warp_row() { return static_cast<int>(threadIdx.x / warp_size / across * WarpRows); }
  __device__ static int warp_column() { return static_cast<int>(threadIdx.x / warp_size % across * WarpColumns); }
  __device__ static int quad() { return static_cast<int>(lane_index() / 4); }
  __device__ static int member() { return static_cast<int>(lane_index() % 4); }

  /// 16 x 32 bytes times 32 x 8. Turing does it as four quarters.
  __device__ __forceinline__ static void multiply_bytes(std::uint32_t (&c)[4], const std::uint32_t (&a)[4],
                                                        std::uint32_t b0, std::uint32_t b1) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
        "%3};"
        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(c[2 * (part % 2)]), "+r"(c[2 * (part % 2) + 1])
          : "r"(a[part]), "r"(part < 2 ? b0 : b1));
    }
#endif
  }

  std::uint32_t sums_[down_steps][across_steps][4][4] = {};
};

}  // namespace heddle::detail
