# A project that uses heddle from outside its checkout. `.ci/consumers` builds it each way.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(heddle GIT_REPOSITORY ${FROM_GIT} GIT_TAG ${AT_COMMIT})
  FetchContent_MakeAvailable(heddle)
else()
  find_package(heddle 0.1 REQUIRED)
endif()

add_executable(workloads workloads.cpp)
target_link_libraries(workloads PRIVATE heddle::heddle)

if(WITH_CUDA_LANGUAGE)
  enable_language(CUDA)
  add_executable(primitive primitive.cu)
  target_link_libraries(primitive PRIVATE heddle::heddle)
endif()

foreach(unwanted benchmark Catch2 CLI11 fmt nlohmann_json)
  if(DEFINED ${unwanted}_DIR)
    message(FATAL_ERROR "heddle looked for ${unwanted}, which the library does not need")
  endif()
endforeach()
if(DEFINED PNG_PNG_INCLUDE_DIR OR DEFINED MPIEXEC_EXECUTABLE)
  message(FATAL_ERROR "heddle looked for libpng or MPI, which the library does not need")
endif()
