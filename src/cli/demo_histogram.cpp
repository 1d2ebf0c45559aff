#include <cstdint>

#include <fmt/format.h>

#include <heddle/histogram.hpp>

#include "cli/demo.hpp"
#include "datasets/keys.hpp"

namespace heddle::cli {
namespace {

constexpr std::size_t bins = std::size_t{256} * 256;

template <class T>
void strategies_head_to_head(const demo_stage& stage, std::size_t size) {
  const context& ctx = stage.ctx;
  demo_table table{fmt::format("256 x 256 histogram of {} {} pairs", size, name(element_type_of<T>))};
  buffer<T> a(ctx, size);
  buffer<T> b(ctx, size);
  buffer<std::uint32_t> counts(ctx, bins);
  const auto all = contenders_for<histogram_strategy>(
      [&](histogram_strategy strategy) { histogram2d(ctx, a, b, counts, {.strategy = strategy}); });

  for (const auto& [shape, shape_name] : datasets::distributions) {
    const auto keys = datasets::make_keys({.shape = shape, .size = size});
    const auto host = datasets::split_keys<T>(keys);
    a.copy_from(host.a);
    b.copy_from(host.b);
    table.add(shape_name, compare(ctx, all, same_as(ctx, counts, datasets::plain_counts(keys, bins)), stage.options));
  }
  table.note = fmt::format("Reading the input once takes {:.1f}. automatic picks {}.\n",
                           median_microseconds(
                               ctx, [&] { read_once(ctx, {a, b}); }, stage.options.timing),
                           name(choose_count_strategy(ctx.hardware(), size, bins)));
  stage.show(table);
}

template <class T>
comparison from_host_memory(const demo_stage& stage, const std::vector<std::uint32_t>& keys) {
  const context& gpu = stage.ctx;
  const context cpu = context::cpu();
  const auto host = datasets::split_keys<T>(keys);
  std::vector<std::uint32_t> counts(bins);

  const auto on_gpu = [&] {
    buffer<std::uint32_t> device_counts(gpu, bins);
    histogram2d(gpu, buffer(gpu, host.a), buffer(gpu, host.b), device_counts);
    device_counts.copy_to(counts);
  };
  const auto on_cpu = [&] { histogram2d(cpu, host.a, host.b, counts); };
  return compare(cpu, {{"GPU, copies included", on_gpu}, {cpu.description(), on_cpu}},
                 same_as(cpu, counts, datasets::plain_counts(keys, bins)), stage.options);
}

}  // namespace

void demo_histogram(const demo_stage& stage) {
  const std::size_t size = stage.small ? 100'000 : 10 << 20;
  strategies_head_to_head<std::int32_t>(stage, size);
  strategies_head_to_head<std::uint8_t>(stage, size);
  if (stage.ctx.backend() != backend::cuda) return;

  const auto keys = datasets::make_keys({.size = size});
  demo_table table{"The uniform pairs again, when they start in ordinary host memory (wall clock)"};
  table.add("int32", from_host_memory<std::int32_t>(stage, keys));
  table.add("uint8", from_host_memory<std::uint8_t>(stage, keys));
  stage.show(table);
}

}  // namespace heddle::cli
