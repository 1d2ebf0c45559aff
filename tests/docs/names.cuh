// What the code in each page of the docs takes as given. It is compiled and never linked.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include <thrust/execution_policy.h>
#include <thrust/transform_reduce.h>

#include <heddle/compare.hpp>
#include <heddle/histogram.hpp>
#include <heddle/primitives/executor.hpp>
#include <heddle/sparse.hpp>
#include <heddle/strided_matrix.hpp>

extern const heddle::context ctx;
extern const heddle::cuda_executor exec;
extern cudaStream_t stream;
extern const std::size_t rows, columns, count, m, k, n;
extern heddle::buffer<float> x, y, weights;
extern heddle::buffer<std::uint32_t> counts;

namespace context_page {
extern const std::vector<int> host_keys;
}

namespace comparing_page {
extern heddle::buffer<int> a, b;
void my_histogram(heddle::any_span, heddle::any_span, heddle::count_span);
}  // namespace comparing_page

namespace histogram_page {
extern heddle::buffer<std::uint8_t> a, b, keys, pixels, fixed, moving;
extern heddle::buffer<double> sums, entropies, table;
extern const std::size_t pitch, top, left;
}  // namespace histogram_page

namespace spmv_page {
extern heddle::buffer<int> row_offsets, column_indices, distances, next;
extern heddle::buffer<float> values;
extern const heddle::csr_view<int> graph;
}  // namespace spmv_page

namespace dense_page {
extern heddle::buffer<float> a, b, c;
}

namespace tsp_page {
extern heddle::buffer<float> distances, xy;
extern heddle::buffer<std::int32_t> sizes;
}  // namespace tsp_page

namespace primitives_page {
extern heddle::buffer<int> offsets, ids, dx, dy;
extern heddle::buffer<float> values, points, sums, squared_distances, bins, centre;
extern const heddle::strided_matrix<float> a, b, product, costs;
extern const std::int64_t first, last;
}  // namespace primitives_page
