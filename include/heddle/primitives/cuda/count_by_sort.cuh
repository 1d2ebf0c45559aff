// Packs the keys, sorts them, and reads each bin's count off the sorted array. Its time hardly depends on the data.
#pragma once

#include <cstdint>

#include <cub/block/block_reduce.cuh>

#include <heddle/primitives/count_common.hpp>
#include <heddle/primitives/cuda/atomic_add.cuh>
#include <heddle/primitives/cuda/executor.cuh>
#include <heddle/primitives/cuda/key_stream.cuh>

namespace heddle {
namespace detail {

/// A key of their own for dropped samples could cost the sort another pass. They join the last bin, and are taken off
/// its count here.
template <class Samples, class Key, class Packed>
__global__ void __launch_bounds__(count_tuning::stream_threads)
    pack_keys_kernel(const __grid_constant__ Samples samples, Key key, Packed* packed, count_span counts) {
  constexpr int batch_size = batch_size_of<Samples>;
  struct alignas(batch_size * sizeof(Packed)) packed_batch {
    Packed keys[batch_size];
  };

  const auto last_bin = static_cast<std::uint32_t>(counts.size() - 1);
  std::uint32_t dropped = 0;
  key_stream(samples).for_each_batch(key, [&](std::uint32_t first, const auto& keys) {
    packed_batch batch;
#pragma unroll
    for (int i = 0; i < batch_size; ++i) {
      batch.keys[i] = static_cast<Packed>(min(keys[i], last_bin));
      dropped += keys[i] > last_bin ? 1 : 0;
    }
    reinterpret_cast<packed_batch*>(packed)[first / batch_size] = batch;
  });

  dropped = cub::BlockReduce<std::uint32_t, count_tuning::stream_threads>().Sum(dropped);
  if (threadIdx.x == 0 && dropped != 0) atomic_add(counts, last_bin, -std::uint64_t{dropped});
}

}  // namespace detail

template <class Samples, class Key>
void count_by_sort(const cuda_executor& exec, const Samples& samples, Key key, count_span counts,
                   count_mode mode = {}) {
  using namespace detail;
  if (!check_count(exec.context(), samples, counts, mode)) return;
  clear_unless_accumulating(exec.context(), counts, mode);
  with_sort_key(counts.size(), [&]<class Packed>(Packed) {
    for_each_chunk(samples, count_tuning::sort_chunk, [&](const Samples& chunk) {
      constexpr unsigned threads = count_tuning::stream_threads;
      buffer<Packed> keys(exec.context(), round_up(chunk.size, warp_size * batch_size_of<Samples>));
      exec.launch(pack_keys_kernel<Samples, Key, Packed>, {exec.blocks_for(tiles_of(chunk, threads)), threads}, chunk,
                  key, keys.data(), counts);
      add_sorted_runs(exec.context(), as_span(keys), counts);
    });
  });
}

}  // namespace heddle
