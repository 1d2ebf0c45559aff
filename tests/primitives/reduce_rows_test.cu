#include <heddle/primitives/reduce_rows.hpp>

#include "dense/reference.hpp"

namespace heddle::test {
namespace {

/// The least element of a row, less the row's number, and the first column that has it.
struct least_place {
  std::int64_t value;
  std::size_t column;

  HEDDLE_HOST_DEVICE bool operator<(const least_place& other) const {
    return value < other.value || (value == other.value && column < other.column);
  }
  bool operator==(const least_place&) const = default;
};

struct place_of {
  HEDDLE_HOST_DEVICE least_place operator()(std::int16_t element, std::size_t row, std::size_t column) const {
    return {element - static_cast<std::int64_t>(row), column};
  }
};

}  // namespace

TEMPLATE_TEST_CASE("rows reduce with a user's transform, operator and type", "[primitives][racecheck]", on_cpu, on_cuda,
                   on_cuda_48kb) {
  const context ctx = TestType::make();
  std::mt19937_64 random(1);
  const reduction least{least_place{INT64_MAX, 0}, lesser()};
  for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>(5003, 2), {301, 70}, {3, 40'009}, {4, 0}}) {
    for (const layout order : {layout::by_row, layout::by_column}) {
      CAPTURE(rows, columns, order);
      test_matrix<std::int16_t> matrix(ctx, random, rows, columns, order);
      std::vector expected(rows, least.identity);
      for (std::size_t i = 0; i < rows * columns; ++i) {
        expected[i % rows] =
            std::min(expected[i % rows], place_of()(matrix.on_host()(i % rows, i / rows), i % rows, i / rows));
      }
      auto result = poisoned<least_place>(ctx, rows);
      const auto view = matrix.view();
      with_executor(ctx,
                    [&](const auto& exec) { reduce_rows(exec, view, place_of(), least, store_to{result.data()}); });
      CHECK((result.to_vector() == expected));
    }
  }
}

}  // namespace heddle::test
