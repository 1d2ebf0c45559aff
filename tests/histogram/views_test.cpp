#include "histogram/numpy_model.hpp"

namespace heddle::test {
namespace {

/// What a view of `source` shows, found by its strides alone.
std::vector<double> seen_through(const sample_view& view, const model_samples& source) {
  const std::size_t origin = (static_cast<const std::byte*>(view.data) - source.stored.data()) / source.type.bytes;
  std::vector<double> values;
  for (std::size_t image = 0; image < view.images.size; ++image) {
    for (std::size_t row = 0; row < view.rows.size; ++row) {
      for (std::size_t column = 0; column < view.columns.size; ++column) {
        values.push_back(source.values.at(origin + image * view.images.stride + row * view.rows.stride +
                                          column * view.columns.stride));
      }
    }
  }
  return values;
}

struct batch_shape {
  std::size_t images;
  std::size_t rows;
  std::size_t columns;
};

/// Plain, or cropped out of something larger; one image, or a batch.
struct random_input {
  random_input(const context& ctx, std::mt19937_64& random, const model_axis& bins, element_type type,
               batch_shape shape, bool is_batch)
      : margin(random() % 2 * (1 + random() % 5)),
        source(ctx, random_samples(random, bins, type,
                                   (is_batch ? shape.images : 1) * (shape.rows + margin) * (shape.columns + 2 * margin))
                        .elements()),
        view(is_batch ? as_batch(source.view(), shape.images) : sample_view(source.view())) {
    if (margin != 0) {
      const sample_view whole =
          as_pitched(view, shape.rows + margin, shape.columns + margin, shape.columns + 2 * margin);
      view = crop(whole, margin, margin, shape.rows, shape.columns);
    }
    values = seen_through(view, source);
  }

  std::size_t margin;
  model_samples source;
  sample_view view;
  std::vector<double> values;
};

void check_batch(const context& ctx, std::mt19937_64& random, batch_shape shape, std::size_t most_bins) {
  CAPTURE(shape.images, shape.rows, shape.columns);
  const model_axis first = random_axis(ctx, random, most_bins);
  const model_axis second = random_axis(ctx, random, most_bins);
  const auto any_type = [&] { return sample_types[random() % sample_types.size()]; };
  const random_input a(ctx, random, first, any_type(), shape, random() % 2 == 0);
  const random_input b(ctx, random, second, any_type(), shape, true);
  const random_input mask(ctx, random, model_axis::integer(4), element_type_of<std::uint8_t>, shape, random() % 2 == 0);
  const random_input weights(ctx, random, model_axis::integer(9), element_type_of<std::int16_t>, shape,
                             random() % 2 == 0);

  const std::vector<dimension> dimensions{{a.view, first.tested}, {b.view, second.tested}};
  model_keys expected(shape.rows * shape.columns, shape.images);
  check_counts(ctx, dimensions, expected.add_axis(first, a.values).add_axis(second, b.values));
  check_counts(ctx, dimensions, expected.add_mask(mask.values), mask.view);
  check_sums(ctx, dimensions, weights.view, weights.values, expected, mask.view);
}

}  // namespace

TEST_CASE("views show the elements that their names say", "[histogram]") {
  std::vector<int> numbers(24);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto shown = [](const sample_view& view) {
    std::vector<int> counts(24 * view.images.size);
    histogram(context::cpu(), {{view, axis::integer(24)}}, counts);
    std::vector<int> bins;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) bins.insert(bins.end(), counts[bin], static_cast<int>(bin));
    return bins;
  };
  CHECK(shown(as_pitched(numbers, 3, 2, 11)) == std::vector{0, 1, 11, 12, 22, 23});
  CHECK(shown(crop(as_matrix(numbers, 4, 6), 1, 4, 2, 2)) == std::vector{10, 11, 16, 17});
  CHECK(shown(crop(as_matrix(numbers, 3, 8), 0, 2, 3, 1)) == std::vector{2, 10, 18});
  CHECK(shown(crop(as_pitched(as_batch(numbers, 2), 3, 4, 4), 2, 3, 1, 1)) == std::vector{11, 24 + 23});
  CHECK(shown(crop(cuda::std::mdspan(numbers.data(), 2, 3, 4), 1, 0, 1, 2)) == std::vector{4, 5, 24 + 16, 24 + 17});

  using column_major = cuda::std::mdspan<int, cuda::std::dextents<int, 2>, cuda::std::layout_left>;
  CHECK(shown(crop(column_major(numbers.data(), 4, 6), 1, 2, 2, 2)) == std::vector{9, 10, 13, 14});
  CHECK(shown(crop(as_matrix(numbers, 4, 6), 4, 6, 0, 0)).empty());
}

TEMPLATE_TEST_CASE("batches of plain, pitched and cropped images count and sum as in NumPy", "[histogram]", on_cpu,
                   on_cuda, on_cuda_48kb) {
  const context ctx = TestType::make();
  std::mt19937_64 random(3);
  check_batch(ctx, random, {1, 97, 1031}, 300);
  check_batch(ctx, random, {3, 150, 170}, 400);
  check_batch(ctx, random, {150, 33, 31}, 40);
  check_batch(ctx, random, {2003, 2, 3}, 9);
  check_batch(ctx, random, {5, 700, 1}, 9);
  check_batch(ctx, random, {700, 1, 1}, 9);
  for (int round = 0; round < 8; ++round)
    check_batch(ctx, random, {1 + random() % 12, 1 + random() % 9, 1 + random() % 1200}, 100);
}

TEMPLATE_TEST_CASE("empty inputs give empty histograms", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer<float> none(ctx, 0);
  const model_axis bins = model_axis::regular(5, 0, 1);
  for (const std::size_t images : {0, 3}) {
    const std::vector<dimension> dimensions{{as_batch(none, images), bins.tested}};
    check_counts(ctx, dimensions, model_keys(0, images).add_axis(bins, {}));
    check_sums(ctx, dimensions, none, {}, model_keys(0, images).add_axis(bins, {}));
  }
}

TEST_CASE("a batch of more than 2^32 samples is counted exactly - on_cuda", "[histogram][.huge]") {
  const context ctx = on_cuda::make();
  constexpr std::size_t images = 3;
  constexpr std::size_t size = 1'500'000'001;
  buffer<std::uint8_t> pixels(ctx, images * size);
  std::vector<std::uint64_t> expected(images * 4);
  for (std::size_t image = 0; image < images; ++image) {
    ctx.fill_bytes(pixels.data() + image * size, 64 * (image + 1), size);
    expected[image * 4 + image + 1] = size;
  }
  check_every_strategy<std::uint32_t>(ctx, pixels.size(), expected, [&](auto& counts, auto options) {
    histogram(ctx, {{as_batch(pixels, images), axis::regular(4, 0, 256)}}, counts, options);
  });
}

TEST_CASE("shapes that disagree are named, and leave the output alone", "[histogram]") {
  const context ctx = context::cpu();
  const std::vector<float> x(12);
  const axis bins = axis::integer(2);
  std::vector<int> counts(4, 9);
  const auto refuses = [&](const std::vector<dimension>& dimensions, const std::string& cause,
                           const histogram_options& options = {}) {
    CHECK_THROWS_SAYING(histogram(ctx, dimensions, counts, options), argument_error, cause);
  };
  refuses({}, "dimensions, not 0");
  refuses(std::vector<dimension>(5, {x, bins}), "dimensions, not 5");
  refuses({{x, bins}, {std::vector<int>(5), bins}}, "input 1 has 12 samples but input 2 has 5");
  refuses({{as_matrix(x, 3, 4), bins}, {as_matrix(x, 4, 3), bins}}, "input 1 has 3 x 4 samples but input 2 has 4 x 3");
  refuses({{as_batch(x, 2), bins}, {as_batch(std::vector<int>(18), 3), bins}},
          "input 1 is a batch of 2 but input 2 is one of 3");
  refuses({{as_batch(x, 3), bins}, {as_batch(x, 3), bins.with_flow()}},
          "counts has 4 elements, but there are 3 x 2 x 4 bins");
  refuses(std::vector<dimension>(4, {x, axis::integer(1 << 16)}), "more than the limit");
  refuses({{x, axis::integer(4)}}, "mask holds float32", {.mask = x});
  refuses({{x, axis::integer(4)}}, "but mask has 3", {.mask = std::vector<char>(3)});
  refuses({{x, axis::integer(4)}}, "use 64-bit counts", {.accumulate = true});
  refuses({{counts, axis::integer(4)}}, "input 1 and counts overlap");
  CHECK(counts == std::vector(4, 9));

  CHECK_THROWS_SAYING(as_batch(x, 5), argument_error, "12 samples into 5");
  CHECK_THROWS_SAYING(as_pitched(x, 3, 4, 3), argument_error, "the pitch is 3");
  CHECK_THROWS_SAYING(as_pitched(x, 3, 3, 5), argument_error, "12 elements do not hold");
  CHECK_THROWS_SAYING(crop(as_matrix(x, 3, 4), 1, 0, 3, 1), argument_error, "leaves an image of 3 x 4");
  CHECK_THROWS_SAYING(sliding_windows(as_matrix(x, 3, 4), 5), argument_error, "leaves an image of 3 x 4");
}

TEMPLATE_TEST_CASE("sliding windows each get a histogram", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer image(ctx, std::vector{0, 0, 1, 2, 1, 2, 2, 2});
  auto counts = poisoned<unsigned>(ctx, 9);
  histogram(ctx, {{sliding_windows(as_matrix(image, 2, 4), 2), axis::integer(3)}}, counts);
  CHECK(counts.to_vector() == std::vector<unsigned>{2, 1, 1, 1, 1, 2, 0, 1, 3});
}

}  // namespace heddle::test
