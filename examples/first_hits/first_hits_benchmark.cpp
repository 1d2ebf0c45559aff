#include "datasets/keys.hpp"
#include "first_hits.hpp"
#include "harness.hpp"

using namespace heddle;

const bench::suite hits_suite(bench::suite::needs::nothing, [] {
  bench::add_comparison<hit_strategy>("first_hits/", [](const context& ctx, auto race) {
    const auto hits = datasets::split_keys<std::uint8_t>(datasets::make_keys({.size = 10 << 20}));
    const buffer y(ctx, hits.a), x(ctx, hits.b);
    buffer<std::uint32_t> firsts(ctx, 65'536);
    return race([&](auto by) { first_hits(ctx, y, x, firsts, by); }, same_as_first(ctx, firsts));
  });
});
