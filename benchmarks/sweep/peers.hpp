// Other libraries' ways to make the catalogue's calls, on the same arrays and with the same guarantees.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <heddle/strided_matrix.hpp>

#include "catalogue/catalogue.hpp"

namespace heddle::bench {

struct peer {
  std::string call;
  std::string name;

  /// Does what need not be timed, and returns the rest.
  std::function<std::function<void()>(const catalogue::operands&)> prepare;
};

std::vector<peer> cpu_peers();
std::vector<peer> gpu_peers();

template <class T>
csr_view<T> csr_of(const catalogue::operands& data) {
  const auto offsets = data.named<std::int32_t>("row_offsets");
  return as_csr(offsets.size() - 1, offsets.size() - 1, offsets, data.named<std::int32_t>("column_indices"),
                data.named<T>("values"));
}

template <class T>
strided_matrix<T> square_of(const catalogue::operands& data, std::string_view name) {
  const auto side = static_cast<std::size_t>(std::sqrt(data.named<T>(name).size()));
  return row_major(data.named<T>(name), side, side);
}

}  // namespace heddle::bench
