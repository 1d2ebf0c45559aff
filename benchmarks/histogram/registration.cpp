// Batches of image pairs, to joint histograms of 64 x 64 bins and on to their mutual information.
#include <fmt/format.h>

#include <heddle/histogram.hpp>
#include <heddle/information.hpp>

#include "datasets/keys.hpp"
#include "harness.hpp"

namespace heddle::bench {
namespace {

constexpr std::size_t side = 64;
constexpr std::size_t bins = side * side;

struct batch_recipe {
  std::size_t images;
  std::size_t pixels;
  datasets::distribution shape;
  bool has_one_fixed_image;
};

struct batch_job {
  batch_job(const context& on, const batch_recipe& recipe)
      : ctx(on),
        fixed(ctx, (recipe.has_one_fixed_image ? 1 : recipe.images) * recipe.pixels),
        moving(ctx, recipe.images * recipe.pixels),
        counts(ctx, recipe.images * bins),
        results(ctx, recipe.images) {
    auto host = datasets::split_keys<std::uint8_t>(datasets::make_keys({.shape = recipe.shape, .size = moving.size()}));
    host.a.resize(fixed.size());
    fixed.copy_from(host.a);
    moving.copy_from(host.b);
    std::vector<std::uint32_t> expected(counts.size());
#pragma omp parallel for
    for (std::size_t image = 0; image < recipe.images; ++image) {
      for (std::size_t i = image * recipe.pixels; i < (image + 1) * recipe.pixels; ++i) {
        ++expected[image * bins + host.a[i % host.a.size()] / 4 * side + host.b[i] / 4];
      }
    }
    judge = same_as(ctx, counts, expected);
    const axis grey = axis::regular(side, 0, 255);
    dimensions = {{recipe.has_one_fixed_image ? sample_view(fixed) : as_batch(fixed, recipe.images), grey},
                  {as_batch(moving, recipe.images), grey}};
  }

  double time(bool with_information) {
    const auto run = [&] {
      histogram(ctx, dimensions, counts);
      if (with_information) mutual_information(ctx, counts, side, side, results);
    };
    return checked_time(ctx, run, judge);
  }

  context ctx;
  buffer<std::uint8_t> fixed;
  buffer<std::uint8_t> moving;
  buffer<std::uint32_t> counts;
  buffer<joint_information> results;
  std::vector<dimension> dimensions;
  referee judge;
};

std::string add_batch(backend kind, const std::string& label, const batch_recipe& recipe) {
  const std::string input = fmt::format("registration/{}/{}x{}/{}/", name(kind), recipe.images, recipe.pixels, label);
  const auto job = [=]() -> auto& {
    return fixture<batch_job>(input, kind == backend::cuda ? context::cuda() : context::cpu(), recipe);
  };
  add(input + "read_once",
      [=] { return median_microseconds(job().ctx, [&] { read_once(job().ctx, {job().fixed, job().moving}); }); });
  add(input + "histograms", [=] { return job().time(false); });
  add(input + "with_information", [=] { return job().time(true); });
  return input + "with_information";
}

using enum datasets::distribution;
constexpr std::size_t pixels = std::size_t{512} * 512;

const suite on_gpu(suite::needs::gpu, [] {
  add_time_limit("1,000 pairs of 512 x 512 images to mutual information", 500,
                 {add_batch(backend::cuda, "uniform", {1000, pixels, uniform, false}),
                  add_batch(backend::cuda, "correlated", {1000, pixels, correlated, false}),
                  add_batch(backend::cuda, "70%-one-bin", {1000, pixels, mostly_one, false}),
                  add_batch(backend::cuda, "one-fixed", {1000, pixels, uniform, true})});
  add_batch(backend::cuda, "uniform", {1, pixels, uniform, false});
  add_batch(backend::cuda, "uniform", {137, 1'000'003, uniform, false});
  add_batch(backend::cuda, "uniform", {20'011, 961, uniform, false});
});

const suite on_cpu(suite::needs::nothing, [] { add_batch(backend::cpu, "uniform", {100, pixels, uniform, false}); });

}  // namespace
}  // namespace heddle::bench
