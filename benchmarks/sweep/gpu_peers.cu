// Peers that add floats in a varying order are left out: cuSPARSE's first CSR algorithm, and its transposed and COO
// products. The SpMV benchmarks time those.
#include <cub/device/device_segmented_reduce.cuh>

#include "dense/cublas_peer.hpp"
#include "histogram/cub_histogram.cuh"
#include "spmv/cusparse_peer.hpp"
#include "sweep/peers.hpp"

namespace heddle::bench {
namespace {

using catalogue::of_type;
using catalogue::operands;
using run = std::function<void()>;

template <class T>
run count_by_cub(const operands& data) {
  const auto keys = data.named<const T>("input 1");
  return cub_histogram<std::conditional_t<real<T>, T, int>>(data.ctx, keys.data(), keys.size(),
                                                            data.named<std::uint32_t>("counts"));
}

run sum_segments_by_cub(const operands& data) {
  const float* const items = data.named<float>("input 1").data();
  const int* const offsets = data.named<int>("offsets").data();
  const auto sums = data.named<float>("the output");
  return with_cub_scratch(data.ctx, [=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, items, sums.data(), static_cast<int>(sums.size()), offsets,
                                           offsets + 1);
  });
}

template <class T, bool Preprocess>
run multiply_by_cusparse(const operands& data) {
  return cusparse_spmv<T>(data.ctx, describe_csr(csr_of<T>(data)), data.named<T>("x"), data.named<T>("y"),
                          {CUSPARSE_SPMV_CSR_ALG2, Preprocess},
                          heddle::detail::read<T>(data.ctx, data.named<T>("alpha"), 0));
}

template <class T, bool ByRow>
run matvec_by_cublas(const operands& data) {
  const auto a = data.named<T>("A");
  const auto x = data.named<T>("x");
  const auto y = data.named<T>("y");
  const auto matrix = ByRow ? row_major(a, y.size(), x.size()) : column_major(a, y.size(), x.size());
  return [=] { cublas_gemv<T>(matrix, x.data(), y.data()); };
}

template <class T>
run matmul_by_cublas(const operands& data) {
  return [a = square_of<T>(data, "A"), b = square_of<T>(data, "B"), c = data.named<T>("C")] {
    cublas_gemm<T>(a, b, c.data());
  };
}

template <class T>
void add_real_peers(std::vector<peer>& all) {
  using complex = cuda::std::complex<T>;
  all.insert(all.end(),
             {{of_type<T>("histogram"), "cub", count_by_cub<T>},
              {catalogue::of_types<T, int>("spmv/csr"), "cusparse", multiply_by_cusparse<T, false>},
              {catalogue::of_types<complex, int>("spmv/csr"), "cusparse", multiply_by_cusparse<complex, false>},
              {of_type<T>("spmv/planned"), "cusparse", multiply_by_cusparse<T, true>},
              {of_type<T>("matvec/tall"), "cublas", matvec_by_cublas<T, true>},
              {of_type<T>("matvec/by-row"), "cublas", matvec_by_cublas<T, true>},
              {of_type<T>("matvec/by-column"), "cublas", matvec_by_cublas<T, false>},
              {of_type<T>("matmul"), "cublas", matmul_by_cublas<T>}});
}

template <class... Types>
void add_integer_peers(std::vector<peer>& all) {
  for (const char* function : {"bincount", "histogram"}) {
    all.insert(all.end(), {{of_type<Types>(function), "cub", count_by_cub<Types>}...});
  }
}

}  // namespace

std::vector<peer> gpu_peers() {
  std::vector<peer> all{{"count_keys", "cub", count_by_cub<std::int32_t>},
                        {"segmented_reduce/short", "cub", sum_segments_by_cub},
                        {"segmented_reduce/long", "cub", sum_segments_by_cub},
                        {"segmented_reduce_by_lanes", "cub", sum_segments_by_cub}};
  add_real_peers<float>(all);
  add_real_peers<double>(all);
  add_integer_peers<std::uint8_t, std::uint16_t, std::int32_t, std::int64_t>(all);
  return all;
}

}  // namespace heddle::bench
