// Every public function and primitive, on each compiled type, as a call that can be made at any size. The tests of the
// calling conventions and the sweep benchmark loop over it, so a new function needs only an entry here.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <heddle/compare.hpp>
#include <heddle/sparse.hpp>

#include "catalogue/operands.hpp"

namespace heddle::catalogue {

struct call {
  std::string name;

  /// Makes the arrays for about `size` elements of input, and returns a way to run each strategy, the default last.
  std::function<std::vector<contender>(operands& data, std::size_t size)> prepare;

  std::size_t usual_size = std::size_t{10} << 20;
  bool blocks = false;
  bool copies = false;  ///< It works in place, so each run also copies its arrays in and out.
};

std::vector<call> histogram_calls();
std::vector<call> product_calls();
std::vector<call> tsp_calls();
std::vector<call> primitive_calls();

inline std::vector<call> all_calls() {
  std::vector<call> all;
  for (const auto& group : {histogram_calls(), product_calls(), tsp_calls(), primitive_calls()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

/// For a call that has no strategies.
inline std::vector<contender> only(std::function<void()> run) {
  return {{"automatic", std::move(run)}};
}

/// A call's name, from its function's and its element type.
template <class T>
std::string of_type(const std::string& function) {
  if constexpr (number<T>) {
    return function + "/" + name(element_type_of<T>);
  } else {
    return function + "/" + name(element_type{number_kind::complex, sizeof(T)});
  }
}

template <class T, class Offset>
std::string of_types(const std::string& function) {
  return of_type<T>(function) + "/" + name(element_type_of<Offset>);
}

inline constexpr std::size_t row_length = 9;

/// A square matrix of about `entries` entries, which lie within 2,000 columns of the diagonal.
template <class T, class Offset = std::int32_t>
csr_view<T, Offset> banded_matrix(operands& data, std::size_t entries, visibility seen_as = visibility::argument) {
  const std::size_t rows = entries / row_length;
  const recipe columns{.range = 2000, .step = 1, .run = row_length, .wrap = rows};
  return {{rows, rows, data.input<Offset>("row_offsets", rows + 1, {.step = row_length}, seen_as),
           data.input<std::int32_t>("column_indices", rows * row_length, columns, seen_as)},
          data.input<T>("values", rows * row_length, {1000}, seen_as)};
}

}  // namespace heddle::catalogue
