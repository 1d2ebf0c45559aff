// Mat-vec and mat-mul on the GPU, beside cuBLAS and the time to read their bytes. `../cupy_peer.py` adds CuPy.
#include <array>
#include <string>

#include <heddle/primitives/reduce_rows.hpp>

#include "dense/cublas_peer.hpp"
#include "dense/product_job.cuh"

namespace heddle::bench {
namespace {

struct own_term {
  const float* x;

  __device__ float operator()(float element, std::size_t, std::size_t column) const { return element * x[column]; }
};

/// A benchmark's name, which makes ratios.
struct entry {
  std::string prefix;

  speedup against(const std::string& peer, const std::string& ours = "automatic") const {
    return {prefix + ours, {prefix + peer}};
  }
};

enum class field : std::uint8_t { everyone, automatic_only };

/// The transpose of a matrix is the same bytes in the other layout.
template <class T>
entry add_matvec(std::size_t rows, std::size_t columns, bool by_row, field entrants = field::automatic_only) {
  const std::string input = "matvec/" + name(element_type_of<T>) + "/" + std::to_string(rows) + "x" +
                            std::to_string(columns) + (by_row ? "/row-major/" : "/column-major/");
  const auto job = [=]() -> auto& { return fixture<product_job<T>>(input, rows, columns, 1, by_row); };
  add(input + "read_once", [=] { return job().time_reading(); });
  if (!std::is_integral_v<T>)
    add(input + "cublas", [=] { return job().time([&] { cublas_gemv<T>(job().a, job().b.data, job().c.data); }); });
  for (const auto& strategy : strategies<matvec_strategy>) {
    const bool is_wanted = entrants == field::everyone || strategy.id == matvec_strategy::automatic ||
                           (strategy.id == matvec_strategy::tiled && std::min(rows, columns) > 64);
    if (!is_wanted) continue;
    add(input + std::string(strategy.name), [=] {
      auto& own = job();
      return own.time([&] { matvec(own.ctx, own.a, own.b_elements, own.c_elements, {.strategy = strategy.id}); });
    });
  }
  if constexpr (std::is_same_v<T, float>) {
    if (entrants != field::everyone) return {input};
    add(input + "own_functor", [=] {
      auto& own = job();
      const cuda_executor exec(own.ctx);
      return own.time([&] { reduce_rows(exec, own.a, own_term{own.b.data}, sum_of<float>(), store_to{own.c.data}); });
    });
  }
  return {input};
}

template <class T>
entry add_matmul(std::size_t m, std::size_t k, std::size_t n, field entrants = field::automatic_only) {
  const std::string input = "matmul/" + name(element_type_of<T>) + "/" + std::to_string(m) + "x" + std::to_string(k) +
                            "x" + std::to_string(n) + "/";
  const auto job = [=]() -> auto& { return fixture<product_job<T>>(input, m, k, n); };
  const auto time = [=](matmul_strategy strategy, stopwatch clock) {
    auto& own = job();
    return own.time([&] { matmul(own.ctx, own.a, own.b, own.c, {.strategy = strategy}); }, clock);
  };
  add(input + "read_once", [=] { return job().time_reading(); });
  if (!std::is_integral_v<T>)
    add(input + "cublas", [=] { return job().time([&] { cublas_gemm<T>(job().a, job().b, job().c.data); }); });
  for (const auto& strategy : strategies<matmul_strategy>) {
    const bool is_hopeless =
        m * n < 1000 && (strategy.id == matmul_strategy::element_per_thread || strategy.id == matmul_strategy::tiled);
    if (strategy.id == matmul_strategy::automatic ||
        (entrants == field::everyone ? !is_hopeless : strategy.id == matmul_strategy::split_k)) {
      add(input + std::string(strategy.name), [=] { return time(strategy.id, stopwatch::device); });
    }
  }
  if (std::is_integral_v<T>) add(input + "wall", [=] { return time(matmul_strategy::automatic, stopwatch::wall); });
  return {input};
}

const suite matvec_gpu(suite::needs::gpu, [] {
  constexpr std::size_t tall = 1 << 24;
  std::vector<speedup> plain;
  std::vector<speedup> transposed;
  std::vector<speedup> narrow;
  std::vector<speedup> all;
  std::vector<speedup> own;
  for (std::size_t width = 1; width <= 64; ++width) {
    for (const bool by_row : {true, false}) {
      const entry product =
          add_matvec<float>(tall, width, by_row, width == 10 ? field::everyone : field::automatic_only);
      const entry turned = add_matvec<float>(width, tall, !by_row);
      plain.push_back(product.against("read_once"));
      transposed.push_back(turned.against("read_once"));
      all.insert(all.end(), {product.against("cublas"), turned.against("cublas")});
      if (width == 10) own.push_back(product.against("automatic", "own_functor"));
      if (by_row && width <= 16)
        narrow.insert(narrow.end(),
                      {product.against("cublas"), add_matvec<float>(1 << 20, width, true).against("cublas")});
    }
  }
  const entry classic = add_matvec<float>(100'000, 10, true, field::everyone);
  own.push_back(classic.against("automatic", "own_functor"));
  for (const bool by_row : {true, false}) {
    for (const auto& [rows, columns] : {std::pair(100, 100),
                                        {1000, 1000},
                                        {3001, 3001},
                                        {8192, 8192},
                                        {20'011, 20'011},
                                        {100, 100'000},
                                        {1000, 100'003},
                                        {10, 100'000},
                                        {100'003, 200},
                                        {100'003, 1000},
                                        {30'011, 7}}) {
      all.insert(all.end(), {add_matvec<float>(rows, columns, by_row).against("cublas"),
                             add_matvec<double>(rows, columns, by_row).against("cublas")});
    }
    all.push_back(add_matvec<double>(tall, 10, by_row).against("cublas"));
    add_matvec<std::int32_t>(tall, 10, by_row);
  }
  add_target("mat-vec, 2^24 rows of 1 to 64: against reading once", 0.9, plain);
  add_target("the same, transposed", 0.85, transposed);
  add_target("row-major mat-vec, from 2^20 rows of up to 16: against cuBLAS", 2, narrow);
  add_target("mat-vec, 100,000 x 10: against cuBLAS", 1.4, {classic.against("cublas")});
  add_target("mat-vec of any shape: against cuBLAS", 0.95, all);
  add_target("reduce_rows with an own functor: against matvec", 1 / 1.1, own);
});

const suite matmul_gpu(suite::needs::gpu, [] {
  constexpr std::size_t tall = 1 << 22;
  const entry classic = add_matmul<std::int32_t>(2000, 100, 100, field::everyone);
  add_matmul<std::int32_t>(1 << 20, 100, 100, field::everyone);
  add_matmul<std::int32_t>(4096, 4096, 4096, field::everyone);
  for (const std::size_t side : {300, 600, 1031}) add_matmul<std::int32_t>(side, side, side, field::everyone);
  add_matmul<std::int64_t>(2000, 100, 100);
  add_matmul<std::int64_t>(2048, 2048, 2048);
  add_matmul<std::int8_t>(2048, 2048, 2048);

  const std::vector skinny{add_matmul<float>(tall, 8, 8).against("cublas"),
                           add_matmul<float>(tall, 12, 12).against("cublas"),
                           add_matmul<float>(12, tall, 12, field::everyone).against("cublas")};
  std::vector<speedup> all;
  for (const auto& [m, k, n] : {std::array{2000, 100, 100},
                                {50, 50, 50},
                                {100, 100, 100},
                                {301, 301, 301},
                                {1031, 1031, 1031},
                                {4096, 4096, 4096},
                                {100'003, 16, 16},
                                {100'003, 3, 3},
                                {1'000'003, 5, 40},
                                {1'000'003, 33, 7},
                                {1'000'003, 10, 1},
                                {8, 8, 1'000'003},
                                {16, 100'003, 16},
                                {5, 1'000'003, 5},
                                {3, 1'000'003, 3},
                                {40, 100'003, 40},
                                {1, 1000, 1000}}) {
    all.insert(all.end(),
               {add_matmul<float>(m, k, n).against("cublas"), add_matmul<double>(m, k, n).against("cublas")});
  }
  add_target("int32 2000 x 100 x 100: against cuBLAS in float", 1.3,
             {{classic.prefix + "automatic", all.front().peers}});
  add_target("skinny float mat-mul: against cuBLAS", 2, skinny);
  add_target("mat-mul of any shape: against cuBLAS", 0.95, all);
});

}  // namespace
}  // namespace heddle::bench
