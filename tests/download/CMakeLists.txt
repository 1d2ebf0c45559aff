# Configures only if heddle_require() can fall back on a pinned release. The archive is made here, to need no network.
cmake_minimum_required(VERSION 3.25)
project(download LANGUAGES NONE)
include(../../cmake/dependencies.cmake)

set(archive ${PROJECT_BINARY_DIR}/release.tar)
file(WRITE ${PROJECT_BINARY_DIR}/release/CMakeLists.txt "add_library(released INTERFACE)")
execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} release WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
file(SHA256 ${archive} hash)

heddle_pin(with_project URL file://${archive} SHA256 ${hash})
heddle_require(with_project)
get_target_property(is_system released SYSTEM)
if(NOT is_system)
  message(FATAL_ERROR "A release's headers are not system headers, so their warnings would fail the build")
endif()

# Were this copy's project used too, it would define `released` again.
heddle_pin(only_headers URL file://${archive} SHA256 ${hash})
heddle_download_headers(only_headers headers)
get_target_property(folder headers INTERFACE_INCLUDE_DIRECTORIES)
if(NOT EXISTS ${folder}/CMakeLists.txt)
  message(FATAL_ERROR "The release was not unpacked in ${folder}")
endif()
