#include <cmath>
#include <numbers>
#include <random>

#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <heddle/information.hpp>

#include "support/backends.hpp"

namespace heddle::test {
namespace {

auto is_near(long double expected) {
  return Catch::Matchers::WithinAbs(static_cast<double>(expected), 1e-12);
}

long double plain_entropy(const std::vector<long double>& counts) {
  long double total = 0;
  for (const long double count : counts) total += count;
  long double sum = 0;
  for (const long double count : counts) sum -= count == 0 ? 0 : count / total * std::log(count / total);
  return sum;
}

template <class Count>
void check_random_batch(const context& ctx, std::size_t histograms, std::size_t rows, std::size_t columns, Count unit) {
  CAPTURE(histograms, rows, columns);
  std::mt19937_64 random(rows);
  const std::size_t bins = rows * columns;
  std::vector<Count> host(histograms * bins);
  for (std::size_t i = 0; i < host.size(); ++i)
    host[i] = static_cast<Count>(i % bins == 0 ? 1 : random() % 2 * (random() % 1000)) * unit;
  const buffer counts(ctx, host);
  auto joint = poisoned<joint_information>(ctx, histograms);
  auto entropies = poisoned<double>(ctx, histograms);
  mutual_information(ctx, counts, rows, columns, joint);
  entropy(ctx, counts, entropies);

  for (std::size_t h = 0; h < histograms; h += 1 + histograms / 8) {
    const std::vector<long double> cells(&host[h * bins], &host[h * bins] + bins);
    std::vector<long double> a(rows);
    std::vector<long double> b(columns);
    for (std::size_t i = 0; i < bins; ++i) {
      a[i / columns] += cells[i];
      b[i % columns] += cells[i];
    }
    const long double marginal = plain_entropy(a) + plain_entropy(b);
    const long double together = plain_entropy(cells);
    const joint_information result = joint.read(h);
    CHECK_THAT(entropies.read(h), is_near(together));
    CHECK_THAT(result.entropy_a, is_near(plain_entropy(a)));
    CHECK_THAT(result.entropy_b, is_near(plain_entropy(b)));
    CHECK_THAT(result.joint_entropy, is_near(together));
    CHECK_THAT(result.mutual_information, is_near(marginal - together));
    CHECK_THAT(result.normalized_mutual_information, is_near(together == 0 ? 1 : marginal / together));
  }
}

}  // namespace

TEMPLATE_TEST_CASE("entropy and mutual information agree with their definitions", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  check_random_batch<std::uint32_t>(ctx, 1, 256, 256, 1);
  check_random_batch<std::int32_t>(ctx, 37, 64, 61, 1000);
  check_random_batch<std::uint64_t>(ctx, 1001, 3, 5, std::uint64_t{1} << 40);
  check_random_batch<double>(ctx, 2, 1, 7001, 1e-3);
  check_random_batch<double>(ctx, 2, 513, 1, 0.7);
}

TEMPLATE_TEST_CASE("information is exact at its extremes", "[histogram]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  // Empty; one bin; independent; equal; a negative weight.
  const buffer counts(ctx, std::vector<double>{0, 0, 0, 0, 0, 12'345, 0, 0, 1, 1, 1, 1, 7, 0, 0, 7, 3, -1, 1, 1});
  buffer<joint_information> results(ctx, 5);
  buffer<double> normalized(ctx, 5);
  mutual_information(ctx, counts, 2, 2, results);
  entropy(ctx, counts, normalized, {.normalized = true});
  for (const std::size_t h : {0, 1}) {
    CHECK(results.read(h).joint_entropy == 0);
    CHECK(results.read(h).mutual_information == 0);
    CHECK(results.read(h).normalized_mutual_information == 1);
    CHECK(normalized.read(h) == 0);
  }
  CHECK_THAT(results.read(2).mutual_information, is_near(0));
  CHECK_THAT(normalized.read(2), is_near(1));
  CHECK_THAT(results.read(3).mutual_information, is_near(std::numbers::ln2));
  CHECK_THAT(results.read(3).normalized_mutual_information, is_near(2));
  CHECK_THAT(normalized.read(3), is_near(0.5));
  CHECK(std::isnan(results.read(4).mutual_information));

  CHECK_THROWS_SAYING(mutual_information(ctx, counts, 2, 3, results), argument_error,
                      "4 bins for each of 5 results, not 2 x 3");
  CHECK_THROWS_SAYING(entropy(ctx, counts, as_span(normalized).first(3)), argument_error, "20 counts into 3");
  CHECK_THROWS_SAYING(entropy(ctx, buffer<float>(ctx, 5), normalized), argument_error, "counts holds float32");
}

}  // namespace heddle::test
