// The primitive: `firsts[k]`, which starts at UINT32_MAX, becomes the index of the first sample whose key is k.
#pragma once

#include <cuda/atomic>

#include <heddle/primitives/for_each.hpp>
#include <heddle/primitives/sort_pairs.hpp>

template <class Executor, class Samples, class Key>
void first_by_atomics(const Executor& exec, Samples samples, Key key, heddle::span<std::uint32_t> firsts) {
  heddle::for_each_index(exec, samples.size, [=] HEDDLE_HOST_DEVICE(std::uint32_t i) {
    cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> first(firsts[samples.apply(key, i)]);
    first.fetch_min(i, cuda::memory_order_relaxed);
  });
}

template <class Executor, class Samples, class Key>
void first_by_sort(const Executor& exec, Samples samples, Key key, heddle::span<std::uint32_t> firsts) {
  heddle::buffer<std::uint32_t> keys(exec.context(), samples.size), indices(exec.context(), samples.size);
  const auto key_at = heddle::as_span(keys), index_at = heddle::as_span(indices);
  heddle::for_each_index(exec, samples.size, [=] HEDDLE_HOST_DEVICE(std::uint32_t i) {
    key_at[i] = samples.apply(key, i);
    index_at[i] = i;
  });
  heddle::sort_pairs(exec.context(), keys, indices, heddle::bits_for(firsts.size()));  // which may move the buffers
  const auto sorted = heddle::as_span(keys), order = heddle::as_span(indices);
  heddle::for_each_index(exec, samples.size, [=] HEDDLE_HOST_DEVICE(std::uint32_t i) {
    if (i == 0 || sorted[i] != sorted[i - 1]) firsts[sorted[i]] = order[i];
  });
}
