#include <limits>
#include <utility>

#include <heddle/named_bytes.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/primitives/sort_pairs.hpp>

#include "primitives/cpu_sort.hpp"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif

namespace heddle {
namespace {

using detail::double_buffer;

template <class Key, class Payload>
void sort_on(const cpu_executor& exec, std::size_t size, int key_bits, double_buffer<Key>& keys,
             double_buffer<Payload>& payloads) {
  detail::radix_sort(exec, size, key_bits, keys, payloads);
}

#ifdef __CUDACC__
template <class Key, class Payload>
void sort_on(const cuda_executor& exec, std::size_t size, int key_bits, double_buffer<Key>& keys,
             double_buffer<Payload>& payloads) {
  cub::DoubleBuffer<Key> sorting_keys(keys.current, keys.spare);
  cub::DoubleBuffer<Payload> sorting_payloads(payloads.current, payloads.spare);
  exec.run_cub([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, sorting_keys, sorting_payloads, size, 0, key_bits,
                                           exec.stream());
  });
  keys = {sorting_keys.Current(), sorting_keys.Alternate()};
  payloads = {sorting_payloads.Current(), sorting_payloads.Alternate()};
}
#endif

}  // namespace

template <class Key, class Payload>
void sort_pairs(const context& ctx, buffer<Key>& keys, buffer<Payload>& payloads, int key_bits) {
  if (keys.size() != payloads.size()) {
    throw argument_error("there are ", keys.size(), " keys but ", payloads.size(), " payloads");
  }
  if (key_bits < 0 || key_bits > std::numeric_limits<Key>::digits) {
    throw argument_error("key_bits is ", key_bits, ", but a key has ", std::numeric_limits<Key>::digits);
  }
  check_memory(ctx, {}, {bytes_of("keys", keys), bytes_of("payloads", payloads)});
  if (key_bits == 0) return;
  buffer<Key> spare_keys(ctx, keys.size());
  buffer<Payload> spare_payloads(ctx, keys.size());
  double_buffer<Key> sorting_keys{keys.data(), spare_keys.data()};
  double_buffer<Payload> sorting_payloads{payloads.data(), spare_payloads.data()};
  with_executor(ctx, [&](const auto& exec) { sort_on(exec, keys.size(), key_bits, sorting_keys, sorting_payloads); });
  if (sorting_keys.current != keys.data()) keys = std::move(spare_keys);
  if (sorting_payloads.current != payloads.data()) payloads = std::move(spare_payloads);
}

template void sort_pairs(const context&, buffer<std::uint32_t>&, buffer<std::uint32_t>&, int);
template void sort_pairs(const context&, buffer<std::uint32_t>&, buffer<std::uint64_t>&, int);
template void sort_pairs(const context&, buffer<std::uint64_t>&, buffer<std::uint64_t>&, int);

}  // namespace heddle
