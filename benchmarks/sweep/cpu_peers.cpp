// Eigen, Boost.Histogram and the standard library. Where they have no threads, each thread gives them a share.
#include <algorithm>
#include <complex>
#include <memory>

#include <Eigen/SparseCore>
#include <boost/histogram.hpp>

#include <heddle/primitives/cpu/executor.hpp>

#include "sweep/peers.hpp"

namespace heddle::bench {
namespace {

namespace bh = boost::histogram;
using catalogue::of_type;
using catalogue::operands;
using heddle::detail::even_share;
using run = std::function<void()>;

/// Calls `work(part, share)` in parallel. Unlike `run_tasks`, it leaves the peer's code as the compiler made it.
template <class Work>
void in_shares(std::size_t items, std::size_t parts, Work work) {
  if (parts == 1) {
    work(0, even_share(items, 0, 1));
    return;
  }
#pragma omp parallel for
  for (std::size_t part = 0; part < parts; ++part) work(part, even_share(items, part, parts));
}

template <class T, bool Weighted = false>
run fill_by_boost(const operands& data) {
  using cell = std::conditional_t<Weighted, double, std::uint32_t>;
  const auto x = data.named<T>("input 1");
  const auto output = data.named<cell>(Weighted ? "sums" : "counts");
  const auto weights = Weighted ? data.named<float>("weights") : span<float>();
  const auto axis = [bins = static_cast<int>(output.size())] {
    using none = bh::axis::option::none_t;
    if constexpr (real<T>) {
      return bh::axis::regular<double, bh::use_default, bh::axis::null_type, none>(bins, 0, bins);
    } else {
      return bh::axis::integer<int, bh::axis::null_type, none>(0, bins);
    }
  }();
  std::vector parts(cpu_executor(data.ctx).copies_for(x.size(), output.size()),
                    bh::make_histogram_with(std::vector<cell>(), axis));
  return [=]() mutable {
    in_shares(x.size(), parts.size(), [&](std::size_t part, auto share) {
      auto& histogram = parts[part];
      histogram.reset();
      for (std::size_t i = share.first; i < share.last(); ++i) {
        if constexpr (Weighted) {
          histogram(x[i], bh::weight(weights[i]));
        } else {
          histogram(x[i]);
        }
      }
    });
    for (std::size_t part = 1; part < parts.size(); ++part) parts[0] += parts[part];
    std::copy(parts[0].begin(), parts[0].end(), output.data());
  };
}

template <class T>
Eigen::Map<Eigen::VectorX<T>> vector_of(const operands& data, std::string_view name) {
  return {data.named<T>(name).data(), std::ssize(data.named<T>(name))};
}

template <class T, bool Transpose = false>
run multiply_by_eigen(const operands& data) {
  Eigen::setNbThreads(data.ctx.hardware().processors);
  const csr_view<T> a = csr_of<T>(data);
  const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
      a.rows, a.columns, a.values.size(), a.row_offsets.data(), a.column_indices.data(), a.values.data());
  return
      [matrix, alpha = data.named<T>("alpha")[0], x = vector_of<T>(data, "x"), y = vector_of<T>(data, "y")]() mutable {
        if constexpr (Transpose) {
          y.noalias() = alpha * (matrix.transpose() * x);
        } else {
          y.noalias() = alpha * (matrix * x);
        }
      };
}

template <class T>
run convert_by_eigen(const operands& data) {
  const auto rows = data.named<std::int32_t>("row_indices");
  const auto columns = data.named<std::int32_t>("column_indices");
  const auto values = data.named<T>("values");
  std::vector<Eigen::Triplet<T>> entries(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) entries[i] = {rows[i], columns[i], values[i]};
  return [entries = std::move(entries), offsets = data.named<std::int32_t>("row_offsets")] {
    Eigen::SparseMatrix<T, Eigen::RowMajor> matrix(offsets.size() - 1, offsets.size() - 1);
    matrix.setFromTriplets(entries.begin(), entries.end());
    std::copy_n(matrix.outerIndexPtr(), offsets.size(), offsets.data());
  };
}

template <class T, int Order>
using dense_map = Eigen::Map<Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Order>>;

template <class T, int Order>
run matvec_by_eigen(const operands& data) {
  const auto x = vector_of<T>(data, "x");
  auto y = vector_of<T>(data, "y");
  const dense_map<T, Order> a(data.named<T>("A").data(), y.size(), x.size());
  return [=, parts = cpu_executor(data.ctx).threads_for(a.size() / 4)]() mutable {
    in_shares(y.size(), parts, [&](std::size_t, auto share) {
      y.segment(share.first, share.size).noalias() = a.middleRows(share.first, share.size) * x;
    });
  };
}

template <class T>
run matmul_by_eigen(const operands& data) {
  Eigen::setNbThreads(data.ctx.hardware().processors);
  const auto map = [&](std::string_view name) {
    const auto square = square_of<T>(data, name);
    return dense_map<T, Eigen::RowMajor>(square.data, square.rows, square.columns);
  };
  return [a = map("A"), b = map("B"), c = map("C")]() mutable { c.noalias() = a * b; };
}

template <class T>
run sort_by_std(const operands& data) {
  return [keys = data.named<T>("keys"), payloads = data.named<T>("payloads"), sorted = data.named<T>("sorted")] {
    std::vector<std::pair<T, T>> pairs(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) pairs[i] = {keys[i], payloads[i]};
    std::ranges::stable_sort(pairs, {}, &std::pair<T, T>::first);
    for (std::size_t i = 0; i < keys.size(); ++i) sorted[i] = pairs[i].second;
  };
}

template <class T>
void add_dense_peers(std::vector<peer>& all) {
  all.insert(all.end(), {{of_type<T>("matvec/tall"), "eigen", matvec_by_eigen<T, Eigen::RowMajor>},
                         {of_type<T>("matvec/by-row"), "eigen", matvec_by_eigen<T, Eigen::RowMajor>},
                         {of_type<T>("matvec/by-column"), "eigen", matvec_by_eigen<T, Eigen::ColMajor>},
                         {of_type<T>("matmul"), "eigen", matmul_by_eigen<T>}});
}

template <class T>
void add_real_peers(std::vector<peer>& all) {
  using catalogue::of_types;
  add_dense_peers<T>(all);
  all.insert(all.end(), {{of_type<T>("histogram"), "boost", fill_by_boost<T>},
                         {of_types<T, int>("spmv/csr"), "eigen", multiply_by_eigen<T>},
                         {of_types<std::complex<T>, int>("spmv/csr"), "eigen", multiply_by_eigen<std::complex<T>>},
                         {of_types<T, int>("spmv/transposed"), "eigen", multiply_by_eigen<T, true>},
                         {of_type<T>("spmv/planned"), "eigen", multiply_by_eigen<T>},
                         {of_type<T>("to_csr"), "eigen", convert_by_eigen<T>}});
}

template <class... Types>
void add_integer_peers(std::vector<peer>& all) {
  for (const char* function : {"bincount", "histogram"}) {
    all.insert(all.end(), {{of_type<Types>(function), "boost", fill_by_boost<Types>}...});
  }
}

}  // namespace

std::vector<peer> cpu_peers() {
  std::vector<peer> all{{"count_keys", "boost", fill_by_boost<std::int32_t>},
                        {"weighted_histogram/128", "boost", fill_by_boost<float, true>},
                        {"weighted_histogram/65536", "boost", fill_by_boost<float, true>},
                        {of_type<std::int64_t>("matmul"), "eigen", matmul_by_eigen<std::int64_t>},
                        {"sort_pairs/32", "std", sort_by_std<std::uint32_t>},
                        {"sort_pairs/64", "std", sort_by_std<std::uint64_t>}};
  add_real_peers<float>(all);
  add_real_peers<double>(all);
  add_dense_peers<std::int32_t>(all);
  add_integer_peers<std::uint8_t, std::uint16_t, std::int32_t, std::int64_t>(all);
  return all;
}

}  // namespace heddle::bench
