#include <numeric>

#include "support/backends.hpp"

namespace heddle::test {

TEMPLATE_TEST_CASE("a buffer copies from and to the host", "[core]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  std::vector<int> values(1001);
  std::iota(values.begin(), values.end(), -5);

  buffer copy(ctx, values);
  CHECK(copy.to_vector() == values);
  CHECK(buffer<int>(ctx, 0).to_vector().empty());

  values.pop_back();
  CHECK_THROWS_SAYING(copy.copy_from(values), argument_error, "1001 elements but the host range has 1000");
  CHECK_THROWS_AS(copy.copy_to(values), argument_error);
}

TEMPLATE_TEST_CASE("a buffer returns its memory once, however it is moved", "[core]", on_cpu, on_cuda) {
  const auto meter = std::make_shared<metered_memory>(TestType::make());
  {
    const context ctx = TestType::make(meter);
    buffer first(ctx, std::vector<double>{1, 2, 3});
    buffer<double> second(ctx, 10);
    second = std::move(first);
    const buffer third(std::move(second));
    CHECK(third.to_vector() == std::vector<double>{1, 2, 3});
    CHECK(meter->held == 3 * sizeof(double));
  }
  CHECK(meter->held == 0);
}

TEST_CASE("a size that overflows is out of memory", "[core]") {
  CHECK_THROWS_AS(buffer<double>(on_cpu::make(), std::size_t{1} << 62), out_of_memory);
}

TEST_CASE("a context still works after device memory runs out - on_cuda", "[core][provokes_cuda_error]") {
  const context ctx = on_cuda::make();
  CHECK_THROWS_SAYING(buffer<char>(ctx, std::size_t{1} << 50), out_of_memory, "1125899906842624 bytes");
  CHECK(buffer(ctx, std::vector{7}).to_vector() == std::vector{7});
}

TEST_CASE("a matrix view must cover its range exactly", "[core]") {
  std::vector<int> values{0, 1, 2, 3, 4, 5};
  CHECK(as_matrix(values, 2, 3)(1, 0) == 3);
  CHECK_THROWS_SAYING(as_matrix(values, 2, 2), argument_error, "6 elements as a 2 x 2");
  CHECK_THROWS_AS(as_matrix(values, (std::size_t{1} << 63) + 3, 2), argument_error);
}

}  // namespace heddle::test
