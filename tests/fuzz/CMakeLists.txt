# A project of its own, as libFuzzer needs Clang and the readers need none of the compiled library:
#   cmake -S tests/fuzz -B build-fuzz -DCMAKE_CXX_COMPILER=clang++ && cmake --build build-fuzz --target fuzz
cmake_minimum_required(VERSION 3.25)
project(heddle_fuzz LANGUAGES CXX)

set(HEDDLE_FUZZ_SECONDS 10 CACHE STRING "How long the fuzz target runs")
get_filename_component(root ../.. ABSOLUTE)
set(HEDDLE_DEPS_DIR ${root}/.deps CACHE PATH "Where the main build installed its dependencies")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(CUDAToolkit 13.0 QUIET)  # only as a place to find CCCL's headers
include(${root}/cmake/dependencies.cmake)
set(CCCL_ENABLE_DEFAULT_THRUST_TARGET OFF)
heddle_require(CCCL)
heddle_require(PNG)

# Most of the compile time goes to headers, so the files are joined into a batch for each of two cores.
file(GLOB readers CONFIGURE_DEPENDS ${root}/src/io/*.cpp)
list(FILTER readers EXCLUDE REGEX "/(csv_writer|heat_map|tour_svg|output)\\.cpp$")
add_executable(fuzz_readers ${readers} fuzz_readers.cpp)
set_target_properties(fuzz_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 9)
target_include_directories(fuzz_readers PRIVATE ${root}/include ${root}/src)
target_compile_definitions(fuzz_readers PRIVATE HEDDLE_HAS_CUDA=0 _GLIBCXX_ASSERTIONS)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz_readers PRIVATE ${sanitizers} -O1 -gline-tables-only)
target_link_options(fuzz_readers PRIVATE ${sanitizers})
target_link_libraries(fuzz_readers PRIVATE libcudacxx::libcudacxx PNG::PNG)

# New inputs go to the first folder. The limit on memory catches a reader that believes a header.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus)
add_custom_target(fuzz
  COMMAND fuzz_readers corpus ${PROJECT_SOURCE_DIR}/seeds -dict=${PROJECT_SOURCE_DIR}/words.dict -max_len=512
          -max_total_time=${HEDDLE_FUZZ_SECONDS} -timeout=10 -malloc_limit_mb=64 -verbosity=0 -print_final_stats=1
  USES_TERMINAL)
