#include <utility>

#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/sort_pairs.hpp>

#include "primitives/cpu_sort.hpp"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif

namespace heddle {
namespace {

template <class Key, class Payload>
void sort_on(const cpu_executor& exec, buffer<Key>& keys, buffer<Payload>& payloads, int) {
  detail::sort_by_key(exec, as_span(keys), as_span(payloads));
}

#ifdef __CUDACC__
template <class Key, class Payload>
void sort_on(const cuda_executor& exec, buffer<Key>& keys, buffer<Payload>& payloads, int key_bits) {
  buffer<Key> spare_keys(exec.context(), keys.size());
  buffer<Payload> spare_payloads(exec.context(), keys.size());
  cub::DoubleBuffer<Key> sorting_keys(keys.data(), spare_keys.data());
  cub::DoubleBuffer<Payload> sorting_payloads(payloads.data(), spare_payloads.data());
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, sorting_keys, sorting_payloads, keys.size(), 0, key_bits,
                                           exec.stream());
  });
  if (sorting_keys.Current() != keys.data()) keys = std::move(spare_keys);
  if (sorting_payloads.Current() != payloads.data()) payloads = std::move(spare_payloads);
}
#endif

}  // namespace

template <class Key, class Payload>
void sort_pairs(const context& ctx, buffer<Key>& keys, buffer<Payload>& payloads, int key_bits) {
  if (keys.size() != payloads.size()) {
    throw argument_error("there are ", keys.size(), " keys but ", payloads.size(), " payloads");
  }
  with_executor(ctx, [&](const auto& exec) { sort_on(exec, keys, payloads, key_bits); });
}

template void sort_pairs(const context&, buffer<std::uint32_t>&, buffer<std::uint32_t>&, int);
template void sort_pairs(const context&, buffer<std::uint32_t>&, buffer<std::uint64_t>&, int);
template void sort_pairs(const context&, buffer<std::uint64_t>&, buffer<std::uint64_t>&, int);

}  // namespace heddle
