# All but main() is a library, so that the tests run the command in their own process.
add_library(heddle_cli STATIC)
heddle_sources(heddle_cli
  command.cpp
  demo.cpp
  demo_dense.cpp
  demo_histogram.cpp
  demo_spmv.cpp
  demo_tsp.cpp
  histogram.cpp
  histogram_input.cpp
  matmul.cpp
  run.cpp
  spmv.cpp
  tour_race.cpp
  tsp.cpp)
target_link_libraries(heddle_cli PUBLIC heddle_io heddle_datasets nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
set_source_files_properties(run.cpp PROPERTIES COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")

add_executable(heddle_command)
heddle_sources(heddle_command main.cpp)
set_target_properties(heddle_command PROPERTIES OUTPUT_NAME heddle)
target_link_libraries(heddle_command PRIVATE heddle_cli)
