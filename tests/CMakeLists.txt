heddle_require(Catch2)

add_executable(heddle_tests)
heddle_sources(heddle_tests
  cli/demo_test.cpp
  cli/histogram_test.cpp
  cli/matmul_test.cpp
  cli/spmv_test.cpp
  cli/tsp_test.cpp
  compare/compare_test.cpp
  core/buffer_test.cpp
  core/context_test.cpp
  core/conventions_test.cpp
  dense/matmul_test.cpp
  dense/matvec_test.cpp
  histogram/arguments_test.cpp
  histogram/axes_test.cpp
  histogram/counts_test.cpp
  histogram/edge_cases_test.cpp
  histogram/information_test.cpp
  histogram/numpy_model.cpp
  histogram/views_test.cpp
  histogram/weights_test.cpp
  io/csv_test.cpp
  io/file_test.cpp
  io/matrix_market_test.cpp
  io/npy_test.cpp
  io/png_test.cpp
  io/tsplib_test.cpp
  primitives/count_test.cu
  primitives/permutation_test.cu
  primitives/reduce_rows_test.cu
  primitives/scatter_reduce_test.cu
  primitives/segmented_reduce_test.cu
  primitives/sort_pairs_test.cpp
  spmv/plan_test.cpp
  spmv/product_test.cpp
  spmv/structure_test.cpp
  support/backends.cpp
  support/files.cpp
  tsp/batch_test.cpp
  tsp/solve_test.cpp)
target_include_directories(heddle_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(heddle_tests PRIVATE heddle_catalogue heddle_cli Catch2::Catch2WithMain)
heddle_precompile(heddle_tests filesystem random catch2/catch_template_test_macros.hpp catch2/matchers/catch_matchers_string.hpp
                  nlohmann/json.hpp heddle/buffer.hpp heddle/compare.hpp)

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR} ${source_dir}/extras)
include(Catch)
catch_discover_tests(heddle_tests PROPERTIES SKIP_RETURN_CODE 4)

add_test(NAME "a missing dependency comes from its pinned release"
         COMMAND ${CMAKE_COMMAND} --fresh -G ${CMAKE_GENERATOR} -S ${CMAKE_CURRENT_SOURCE_DIR}/download -B download)
