// SpMV on the GPU, on every matrix of the corpus, beside cuSPARSE.
#include <map>

#include "spmv/corpus.hpp"
#include "spmv/cusparse.hpp"
#include "spmv/segmented_gpu.hpp"

namespace heddle::bench {
namespace {

using ratio_groups = std::map<std::string, std::vector<speedup>>;

template <class T>
double time_plan(spmv_job<T>& job) {
  const spmv_plan plan(job.ctx, job.matrix.view());
  return job.time([&](auto& x, auto& y) { spmv(job.ctx, plan, x, y); });
}

template <class T>
double time_planning(spmv_job<T>& job) {
  return median_microseconds(job.ctx, [&] { const spmv_plan plan(job.ctx, job.matrix.view()); },
                             {.runs = 3, .stopwatch = stopwatch::wall});
}

template <class T>
auto peer(cusparse_product product) {
  return [product](spmv_job<T>& job) { return time_cusparse(job, product); };
}

template <class T>
auto csr(spmv_strategy strategy, bool transpose = false) {
  return [=](spmv_job<T>& job) { return job.time_csr(strategy, transpose); };
}

template <class T>
auto coo(spmv_strategy strategy) {
  return [=](spmv_job<T>& job) {
    return job.time([&](auto& x, auto& y) { spmv(job.ctx, job.coordinates(), x, y, {.strategy = strategy}); });
  };
}

template <class T>
void add_plans(const spmv_benchmarks<T>& on, const std::string& cusparse, ratio_groups& groups) {
  const std::string values = on.distinct_values == 0 ? "all-different" : "few";
  const speedup planned{on.add("plan", time_plan<T>), {cusparse}};
  groups["planned"].push_back(planned);
  groups[on.source.is_large() ? on.source.family + values : "small"].push_back(planned);
  if (!on.source.is_large()) return;

  groups["planning"].push_back({on.add("planning", time_planning<T>), {cusparse}});
  // These two report kilobytes where the others report microseconds.
  const auto plan_size = [](spmv_job<T>& job) {
    return 1e-3 * static_cast<double>(spmv_plan(job.ctx, job.matrix.view()).layout().bytes);
  };
  const auto csr_size = [](spmv_job<T>& job) {
    return 1e-3 * static_cast<double>(job.values.size() * (4 + sizeof(T)) + job.matrix.row_offsets.size_bytes());
  };
  groups["size"].push_back({on.add("plan_kB", plan_size), {on.add("csr_kB", csr_size)}});
}

template <class T>
void add_matrix(const corpus_matrix& source, ratio_groups& groups) {
  const spmv_benchmarks<T> on{source, backend::cuda};
  const std::string cusparse = on.add("cusparse_preprocessed", peer<T>(cusparse_product::csr_preprocessed));
  on.add("sliced_ell", peer<T>(cusparse_product::sliced_ell));
  add_plans(on, cusparse, groups);

  const std::string automatic = on.add("automatic", csr<T>(spmv_strategy::automatic));
  groups["unplanned"].push_back({automatic, {on.add("cusparse", peer<T>(cusparse_product::csr))}});
  on.add("lanes_per_row", csr<T>(spmv_strategy::lanes_per_row));
  const std::string own = on.add("own_functor", time_own_functor<T>);
  groups["own"].push_back({own, {automatic}});
  if (source.family == "road" || source.name == "large/stencil5" || source.family == "long") {
    groups[source.family == "long" ? "long segments" : "short segments"].push_back(
        {own, {on.add("cub_segmented", time_cub_segmented<T>)}});
  }

  groups["transposed"].push_back({on.add("T_atomic", csr<T>(spmv_strategy::atomic, true)),
                                  {on.add("T_cusparse", peer<T>(cusparse_product::csr_transposed))}});
  if (!source.is_large()) on.add("T_privatized", csr<T>(spmv_strategy::privatized, true));
  on.add("T_sort", csr<T>(spmv_strategy::sort, true));
  groups["coo"].push_back(
      {on.add("coo_atomic", coo<T>(spmv_strategy::atomic)), {on.add("coo_cusparse", peer<T>(cusparse_product::coo))}});
  on.add("coo_sort", coo<T>(spmv_strategy::sort));

  // cuSPARSE's time does not depend on the values.
  add_plans(spmv_benchmarks<T>{source, backend::cuda, 8}, cusparse, groups);
}

const suite spmv_gpu(suite::needs::gpu, [] {
  ratio_groups groups;
  for (const corpus_matrix& source : corpus()) {
    add_matrix<float>(source, groups);
    add_matrix<double>(source, groups);
  }

  struct floors {
    std::string family;
    double all_different;
    double few;
  };
  constexpr summary mean = summary::geometric_mean;
  for (const auto& [family, all_different, few] : std::vector<floors>{{"stencil", 1.8, 2.8},
                                                                      {"bordered", 1.8, 2.8},
                                                                      {"mesh", 1.4, 2},
                                                                      {"road", 1.4, 2},
                                                                      {"graph", 1.5, 1.7},
                                                                      {"long", 1.3, 2},
                                                                      {"random", 1, 1}}) {
    add_target("plan, large " + family + ", all-different values", all_different, groups[family + "all-different"],
               mean);
    add_target("plan, large " + family + ", few values", few, groups[family + "few"], mean);
  }
  add_target("plan, small and real matrices", 1.7, groups["small"], mean);
  add_target("plan, whole corpus", 2, groups["planned"], mean);
  add_target("plan, worst matrix", 0.95, groups["planned"]);
  add_target("one cuSPARSE product against building a large plan", 1.0 / 50, groups["planning"]);
  add_target("bytes of the CSR against those of a large plan", 1 / 1.25, groups["size"]);
  add_target("unplanned, against cuSPARSE without preprocessing", 1.3, groups["unplanned"], mean);
  add_target("unplanned, worst matrix", 0.9, groups["unplanned"]);
  add_target("transposed by atomics, worst matrix", 0.95, groups["transposed"]);
  add_target("transposed by atomics", 0.95, groups["transposed"], mean);
  add_target("COO by atomics", 0.95, groups["coo"], mean);
  add_target("COO by atomics, worst matrix", 0.95, groups["coo"]);
  add_target("segmented_reduce against CUB, short segments", 10, groups["short segments"]);
  add_target("segmented_reduce against CUB, long segments", 0.9, groups["long segments"]);
  add_target("segmented_reduce with an own functor against spmv", 1 / 1.1, groups["own"]);
});

}  // namespace
}  // namespace heddle::bench
