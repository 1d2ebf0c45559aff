#include "datasets/keys.hpp"
#include "first_hits.hpp"
#include "support/backends.hpp"

using namespace heddle;

TEMPLATE_TEST_CASE("each pixel gets its first hit", "[examples]", test::on_cpu, test::on_cuda) {
  const context ctx = TestType::make();
  const auto pixels = datasets::make_keys({.shape = datasets::distribution::zipf, .size = 100'003});
  std::vector<std::uint32_t> expected(65'536, UINT32_MAX);
  for (std::uint32_t i = 0; i < pixels.size(); ++i) expected[pixels[i]] = std::min(expected[pixels[i]], i);

  const auto hits = datasets::split_keys<std::uint8_t>(pixels);
  const buffer y(ctx, hits.a), x(ctx, hits.b);
  buffer<std::uint32_t> firsts(ctx, 65'536);
  test::check_strategies<hit_strategy>([&](auto by) { first_hits(ctx, y, x, firsts, by); },
                                       same_as(ctx, firsts, expected));
}
