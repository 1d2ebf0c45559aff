#include <heddle/primitives/samples.hpp>

#include "first_by_key.hpp"
#include "first_hits.hpp"

using namespace heddle;

void first_hits(const context& ctx, array_ref<const std::uint8_t> y, array_ref<const std::uint8_t> x,
                array_ref<std::uint32_t> firsts, hit_strategy strategy) {
  const auto hits = samples(y, x);
  if (firsts.size() != 65'536) throw argument_error("firsts has ", firsts.size(), " elements, not 256 x 256");
  if (hits.size >= UINT32_MAX) throw argument_error(hits.size, " hits cannot be numbered in 32 bits");
  check_memory(ctx, {bytes_of("y", y), bytes_of("x", x)}, {bytes_of("firsts", firsts)});

  const auto pixel = [] HEDDLE_HOST_DEVICE(int row, int column) { return 256 * row + column; };
  ctx.fill_bytes(firsts.data(), 0xff, firsts.size_bytes());
  with_executor(ctx, [&](const auto& exec) {
    strategy == hit_strategy::sort ? first_by_sort(exec, hits, pixel, firsts)
                                   : first_by_atomics(exec, hits, pixel, firsts);
  });
}
