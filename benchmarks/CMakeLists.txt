heddle_require(benchmark)
heddle_require(Boost)
heddle_require(Eigen3)

add_executable(heddle_benchmarks)
heddle_sources(heddle_benchmarks
  dense/products_cpu.cpp
  harness.cpp
  histogram/axes.cpp
  histogram/joint_cpu.cpp
  histogram/registration.cpp
  spmv/corpus.cpp
  spmv/spmv_cpu.cpp
  sweep/cpu_peers.cpp
  sweep/sweep.cpp
  tsp/solve.cpp)
if(HEDDLE_HAS_CUDA)
  heddle_sources(heddle_benchmarks
    dense/products_gpu.cu
    histogram/joint_gpu.cu
    histogram/map.cu
    spmv/cusparse.cpp
    spmv/segmented_gpu.cu
    spmv/spmv_gpu.cpp
    sweep/gpu_peers.cu
    tsp/orders_gpu.cu
    tsp/textbook_held_karp.cu)
  target_link_libraries(heddle_benchmarks PRIVATE CUDA::cublas CUDA::cusparse)
endif()
target_include_directories(heddle_benchmarks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(heddle_benchmarks PRIVATE heddle_catalogue heddle_datasets heddle_io benchmark::benchmark Boost::headers Eigen3::Eigen)
heddle_precompile(heddle_benchmarks fmt/format.h heddle/buffer.hpp heddle/compare.hpp)
