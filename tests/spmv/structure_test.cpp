#include <map>

#include <catch2/generators/catch_generators.hpp>

#include "spmv/reference.hpp"

namespace heddle::test {

TEMPLATE_TEST_CASE("the check names the first bad row", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  using numbers = std::vector<std::int32_t>;
  const auto check = [&](const numbers& offsets, const numbers& indices) {
    check_csr(ctx, as_csr(3, 5, buffer(ctx, offsets), buffer(ctx, indices), indices));
  };
  CHECK_NOTHROW(check({0, 2, 2, 4}, {4, 0, 1, 1}));
  CHECK_THROWS_SAYING(check({1, 2, 3, 5}, {1, 2, 3, 4}), argument_error, "row 0 starts at offset 1");
  CHECK_THROWS_SAYING(check({0, 3, 2, 4}, {4, 0, 1, 1}), argument_error, "row 1 runs from offset 3 to 2");
  CHECK_THROWS_SAYING(check({0, 2, 2, 9}, {4, 0, 1, 1}), argument_error, "row 2 runs from offset 2 to 9");
  CHECK_THROWS_SAYING(check({0, 2, 2, 3}, {4, 0, 1, 1}), argument_error, "ends at offset 3, but there are 4");
  CHECK_THROWS_SAYING(check({0, 2, 2, 4}, {4, 0, 5, -1}), argument_error, "row 2 has an entry in column 5");
  CHECK_THROWS_SAYING(check({0, 2, 1, 4}, {4, -1, 1, 1}), argument_error, "row 0 has an entry in column -1");
}

TEMPLATE_TEST_CASE("COO in any order becomes sorted CSR with its duplicates summed", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const auto [size, rows, columns] = GENERATE(table<std::size_t, std::size_t, std::size_t>(
      {{0, 4, 3}, {0, 0, 0}, {900, 1, 1}, {30'000, 100, 64}, {20'000, 70'000, 2'000'000'000}}));
  CAPTURE(size, rows, columns);
  std::vector<std::int32_t> row_of(size);
  std::vector<std::int32_t> column_of(size);
  const auto values = small_integers<double>(size, 3);
  std::map<std::pair<std::int32_t, std::int32_t>, double> sums;
  for (std::size_t i = 0; i < size; ++i) {
    row_of[i] = static_cast<std::int32_t>(datasets::random_bits(1, i) % rows);
    column_of[i] = static_cast<std::int32_t>(datasets::random_bits(2, i) % columns);
    sums[{row_of[i], column_of[i]}] += values[i];
  }

  const auto check = [&]<class Offset>(Offset) {
    const auto matrix =
        to_csr<Offset>(ctx, as_coo(rows, columns, buffer(ctx, row_of), buffer(ctx, column_of), buffer(ctx, values)));
    check_csr(ctx, matrix.view());
    const auto offsets = matrix.row_offsets.to_vector();
    const sparse_pattern pattern{rows, columns, {offsets.begin(), offsets.end()}, matrix.column_indices.to_vector()};
    const auto found_rows = pattern.row_indices();
    const auto found_values = matrix.values.to_vector();
    std::vector<decltype(sums)::value_type> found;
    found.reserve(pattern.entries());
    for (std::size_t i = 0; i < pattern.entries(); ++i) {
      found.emplace_back(std::pair(found_rows[i], pattern.indices[i]), found_values[i]);
    }
    CHECK(std::ranges::equal(found, sums));
  };
  check(std::int32_t{});
  check(std::int64_t{});
}

TEMPLATE_TEST_CASE("COO indices out of range are named", "[spmv]", on_cpu, on_cuda) {
  const context ctx = TestType::make();
  const buffer indices(ctx, std::vector{0, 2, 1});
  const buffer values(ctx, std::vector<float>(3));
  CHECK_THROWS_SAYING(to_csr(ctx, as_coo(2, 3, indices, indices, values)), argument_error, "entry 1 is in row 2");
  CHECK_THROWS_SAYING(to_csr(ctx, as_coo(3, 2, indices, indices, values)), argument_error, "entry 1 is in column 2");
}

}  // namespace heddle::test
