// Every strategy over bin and sample counts: the crossovers that `automatic` is set by.
#include <fmt/format.h>

#include <heddle/histogram.hpp>

#include "datasets/keys.hpp"
#include "harness.hpp"

namespace heddle::bench {
namespace {

struct sweep_job {
  explicit sweep_job(const datasets::key_recipe& recipe) : keys(ctx, recipe.size), counts(ctx, recipe.columns) {
    const auto host = datasets::make_keys(recipe);
    keys.copy_from(host);
    judge = same_as(ctx, counts, datasets::plain_counts(host, counts.size()));
  }

  context ctx = context::cuda();
  buffer<std::uint32_t> keys;
  buffer<std::uint32_t> counts;
  referee judge;
};

const suite sweep(suite::needs::gpu, [] {
  for (const std::uint32_t bins : {256, 5'000, 20'000, 50'000, 90'000, 300'000, 1'000'000}) {
    for (const std::size_t size : {3'000, 100'000, 1'000'000, 3'000'000, 30'000'000}) {
      const std::string input = fmt::format("sweep/bins:{}/samples:{}/", bins, size);
      for (const auto& entry : strategies<histogram_strategy>) {
        add(input + std::string(entry.name), [=] {
          auto& job = fixture<sweep_job>(input, datasets::key_recipe{.size = size, .rows = 1, .columns = bins});
          return checked_time(
              job.ctx, [&] { bincount(job.ctx, job.keys, job.counts, {.strategy = entry.id}); }, job.judge);
        });
      }
    }
  }
});

}  // namespace
}  // namespace heddle::bench
