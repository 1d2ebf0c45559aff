#include <numeric>

#include <heddle/primitives/sort_pairs.hpp>

#include "datasets/random.hpp"
#include "support/backends.hpp"

namespace heddle::test {
namespace {

template <class Key, class Payload>
void check_sort(const context& ctx, std::size_t size, int key_bits) {
  CAPTURE(size, key_bits);
  std::vector<Key> keys(size);
  for (std::size_t i = 0; i < size; ++i)
    keys[i] = static_cast<Key>(datasets::random_bits(size, i / 2) >> (64 - key_bits));
  std::vector<Payload> order(size);
  std::iota(order.begin(), order.end(), 0);
  buffer sorted(ctx, keys);
  buffer payloads(ctx, order);
  sort_pairs(ctx, sorted, payloads, key_bits);

  std::ranges::stable_sort(order, {}, [&](Payload i) { return keys[i]; });
  std::ranges::sort(keys);
  CHECK(first_difference(sorted.to_vector(), keys) == -1);
  CHECK(first_difference(payloads.to_vector(), order) == -1);
}

}  // namespace

TEMPLATE_TEST_CASE("pairs sort stably on any number of bits", "[primitives]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  for (const std::size_t size : {0, 1, 777, 140'001}) {
    check_sort<std::uint32_t, std::uint32_t>(ctx, size, 1);
    check_sort<std::uint32_t, std::uint64_t>(ctx, size, 32);
    check_sort<std::uint64_t, std::uint64_t>(ctx, size, size < 1000 ? 64 : 37);
  }
  buffer<std::uint32_t> keys(ctx, 1);
  buffer<std::uint32_t> payloads(ctx, 1);
  CHECK_THROWS_SAYING(sort_pairs(ctx, keys, payloads, 33), argument_error, "key_bits is 33");
  CHECK_THROWS_SAYING(sort_pairs(ctx, keys, keys, 8), argument_error, "keys and payloads overlap");
}

}  // namespace heddle::test
