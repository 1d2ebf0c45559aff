// Sparse matrices in the families that the demo, the benchmarks and the tests share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <heddle/sparse.hpp>

namespace heddle::datasets {

enum class matrix_kind : std::uint8_t { stencil5, stencil27, bordered, mesh, mesh3, road, graph, random, long_rows };

struct named_matrix_kind {
  matrix_kind id;
  std::string_view name;
  std::string_view family;
};

inline constexpr auto matrix_kinds = std::to_array<named_matrix_kind>({
    {matrix_kind::stencil5, "stencil5", "stencil"},    // natural order, on a grid whose side is no multiple of 32
    {matrix_kind::stencil27, "stencil27", "stencil"},  //
    {matrix_kind::bordered, "bordered", "bordered"},   // stencil5, with 8 full rows and 8 full columns
    {matrix_kind::mesh, "mesh", "mesh"},               // points in a cube, in Morton order, joined to their 14 nearest
    {matrix_kind::mesh3, "mesh3", "mesh"},             // with 3 unknowns a point
    {matrix_kind::road, "road", "road"},               // points in a square, joined to their 2 nearest
    {matrix_kind::graph, "graph", "graph"},            // R-MAT, 16 edges a vertex, ids shuffled
    {matrix_kind::random, "random", "random"},         // 16 random columns a row
    {matrix_kind::long_rows, "long", "long"},          // 2,000 random columns a row, of 32,768
});

/// CSR on the host, with sorted, distinct columns in each row.
struct sparse_pattern {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> indices{};

  std::size_t entries() const { return indices.size(); }
  std::vector<std::int32_t> row_indices() const;
};

/// With about `entries` entries.
sparse_pattern make_pattern(matrix_kind kind, std::size_t entries, std::uint64_t seed = 1);

/// Of either sign and of magnitude 0.5 to 1.5. They are drawn from `distinct` values, unless that is 0.
template <class T>
std::vector<T> make_values(std::size_t size, std::uint64_t seed, std::size_t distinct = 0);

/// A product by a plain loop in double, and how far rounding may take each element from it in any order of summation.
struct reference_product {
  std::vector<double> y;
  std::vector<double> tolerance;
};

template <class T>
reference_product plain_product(const csr_view<T>& matrix, span<const T> x, bool transpose = false);

}  // namespace heddle::datasets
