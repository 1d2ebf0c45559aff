# CCCL::Thrust would fix one device system for every file; heddle names its systems call by call.
set(CCCL_ENABLE_DEFAULT_THRUST_TARGET OFF)
heddle_require(CCCL)

add_library(heddle)
add_library(heddle::heddle ALIAS heddle)
heddle_sources(heddle
  compare/compare.cpp
  compare/read_once.cu
  compare/tabulate.cpp
  compare/timing.cpp
  core/block_cache.cpp
  core/context.cpp
  core/cpu_runtime.cpp
  core/named_bytes.cpp
  dense/cublas.cpp
  dense/integer_products.cu
  dense/matmul.cpp
  dense/matvec.cu
  dense/real_products.cu
  histogram/axis.cpp
  histogram/axis_rule.cpp
  histogram/bincount.cu
  histogram/edge_search.cpp
  histogram/histogram.cu
  histogram/histogram2d.cu
  histogram/information.cu
  histogram/job.cpp
  histogram/plain_column.cu
  histogram/sample_view.cpp
  histogram/weighted_histogram.cu
  primitives/choose_strategy.cpp
  primitives/dropped.cu
  primitives/plan_passes.cpp
  primitives/plan_private_bins.cpp
  primitives/prefix_sum.cu
  primitives/sort_pairs.cu
  primitives/sorted_runs.cu
  spmv/by_row.cu
  spmv/check.cu
  spmv/plan.cu
  spmv/scattered.cu
  spmv/spmv.cpp
  spmv/to_csr.cu
  tsp/batch.cu
  tsp/exhaustive.cu
  tsp/held_karp.cu
  tsp/instance.cpp
  tsp/solve.cpp
  tsp/transform_reduce.cu)
set_target_properties(heddle PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # So that the choice of a bin vectorises, and a tile's samples are not first copied by memcpy.
  heddle_host_options(binning -fno-trapping-math -fno-tree-loop-distribute-patterns)
  set_source_files_properties(histogram/histogram.cu histogram/weighted_histogram.cu PROPERTIES
    COMPILE_OPTIONS "${binning}")
endif()
target_compile_features(heddle PUBLIC cxx_std_20)
target_include_directories(heddle PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(heddle PUBLIC HEDDLE_HAS_CUDA=$<BOOL:${HEDDLE_HAS_CUDA}>)
target_link_libraries(heddle PUBLIC OpenMP::OpenMP_CXX $<BUILD_INTERFACE:Thrust::Thrust>)
heddle_precompile(heddle algorithm atomic functional memory string vector cuda/std/mdspan cuda/std/span)

if(HEDDLE_HAS_CUDA)
  heddle_sources(heddle
    core/cuda_pool.cpp
    core/cuda_runtime.cpp
    dense/blas_products.cu
    primitives/count_buckets.cu
    primitives/plan_rows.cpp
    spmv/plan/cached_columns.cu
    spmv/plan/compressed_matrix.cu
    spmv/plan/diagonal_layout.cu
    spmv/plan/left_over.cu
    spmv/plan/stream_columns.cu
    spmv/plan/stream_layout.cu
    spmv/plan/value_table.cu)
  set_source_files_properties(dense/cublas.cpp PROPERTIES
    COMPILE_DEFINITIONS HEDDLE_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(heddle PUBLIC CCCL::CCCL CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
  target_compile_options(heddle PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -Xcompiler=${OpenMP_CXX_FLAGS}>)
else()
  heddle_sources(heddle core/no_cuda.cpp)
  target_link_libraries(heddle PUBLIC $<BUILD_INTERFACE:CCCL::CCCL>)
  target_compile_definitions(heddle PUBLIC THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
endif()

if(HEDDLE_BUILD_COMMAND OR HEDDLE_BUILD_TESTS OR HEDDLE_BUILD_BENCHMARKS)
  add_library(heddle_datasets STATIC)
  heddle_sources(heddle_datasets datasets/keys.cpp datasets/nearest_neighbours.cpp datasets/sparse.cpp)
  target_link_libraries(heddle_datasets PUBLIC heddle)
  heddle_require(fmt)
  heddle_require(PNG)
  add_subdirectory(io)
  heddle_precompile(heddle_io filesystem fmt/format.h heddle/any_span.hpp)
endif()

if(HEDDLE_BUILD_COMMAND OR HEDDLE_BUILD_TESTS)
  heddle_require(CLI11)
  heddle_require(nlohmann_json)
  add_subdirectory(cli)
  heddle_precompile(heddle_cli filesystem fmt/format.h nlohmann/json.hpp heddle/buffer.hpp heddle/compare.hpp)
endif()
