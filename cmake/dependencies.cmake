# heddle_require(NAME) provides a dependency from the first of three places that has it:
#   1. the system;
#   2. conda-forge, if HEDDLE_CONDA names a conda client (build.sh sets it), into a prefix of its own under .deps/;
#   3. a pinned release, which CMake downloads and builds.

include(FetchContent)

set(HEDDLE_CONDA "" CACHE FILEPATH "A conda client with which to install missing dependencies")
set(HEDDLE_DEPS_DIR ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Where the conda client installs them")

# FIND is what follows the name in find_package(); CONDA lists packages; URL and SHA256 pin the release.
# OPTIONS are those of the release to turn off.
function(heddle_pin name)
  cmake_parse_arguments(PARSE_ARGV 1 pin "" "URL;SHA256" "FIND;CONDA;OPTIONS")
  foreach(field FIND CONDA URL SHA256 OPTIONS)
    set(heddle_${name}_${field} ${pin_${field}} PARENT_SCOPE)
  endforeach()
endfunction()

heddle_pin(CCCL FIND 3.0 CONFIG HINTS ${CUDAToolkit_LIBRARY_DIR}/cmake CONDA cccl=3.0.1
  URL https://github.com/NVIDIA/cccl/archive/refs/tags/v3.0.1.tar.gz
  SHA256 8dbb11d6b1b16c84ed8511cf5e816d797598f627dbe8960a3aab0c9214aa308b)
heddle_pin(CLI11 FIND 2.3 CONFIG CONDA cli11=2.4.2
  URL https://github.com/CLIUtils/CLI11/archive/v2.4.2.tar.gz
  SHA256 f2d893a65c3b1324c50d4e682c0cdc021dd0477ae2c048544f39eed6654b699a)
heddle_pin(fmt FIND 9 CONFIG CONDA fmt=12.2.0 OPTIONS FMT_INSTALL
  URL https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
  SHA256 8b852bb5aa6e7d8564f9e81394055395dd1d1936d38dfd3a17792a02bebd7af0)
heddle_pin(nlohmann_json FIND 3.11 CONFIG CONDA nlohmann_json=3.11.3
  URL https://github.com/nlohmann/json/archive/v3.11.3.tar.gz
  SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
heddle_pin(ZLIB
  URL https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
heddle_pin(PNG FIND 1.6 CONDA libpng=1.6.50 zlib=1.3.1 libzlib=1.3.1
  URL https://downloads.sourceforge.net/project/libpng/libpng16/1.6.50/libpng-1.6.50.tar.gz
  SHA256 708f4398f996325819936d447f982e0db90b6b8212b7507e7672ea232210949a)
# Later builds on conda-forge need a newer libstdc++ than g++ 12 has.
heddle_pin(Catch2 FIND 3.4 CONFIG CONDA catch2=3.6.0
  URL https://github.com/catchorg/Catch2/archive/v3.6.0.tar.gz
  SHA256 485932259a75c7c6b72d4b874242c489ea5155d17efa345eb8cc72159f49f356)
heddle_pin(benchmark FIND 1.7 CONFIG CONDA benchmark=1.8.4 OPTIONS BENCHMARK_ENABLE_TESTING BENCHMARK_ENABLE_INSTALL
  URL https://github.com/google/benchmark/archive/v1.8.4.tar.gz
  SHA256 3e7059b6b11fb1bbe28e33e02519398ca94c1818874ebed18e504dc6f709be45)
heddle_pin(Eigen3 FIND CONFIG CONDA eigen=3.4.0
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
  SHA256 8586084f71f9bde545ee7fa6d00288b264a2b7ac3607b974e54d13e7162c1c72)
heddle_pin(Boost FIND 1.74 CONDA libboost-headers=1.86.0
  URL https://archives.boost.io/release/1.86.0/source/boost_1_86_0.tar.bz2
  SHA256 1bed88e40401b2cb7a1f76d4bab499e352fa4d0c5f31c0dbae64e24d34d7513b)

# conda-forge's Boost headers come without a CMake package, so they need CMake's own module.
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 OLD)
endif()

function(heddle_install_with_conda name prefix)
  if(NOT HEDDLE_CONDA OR EXISTS ${prefix}/.complete)
    return()
  endif()
  message(STATUS "heddle: installing ${heddle_${name}_CONDA} from conda-forge")
  file(REMOVE_RECURSE ${prefix})
  # Without dependencies, so that conda's libstdc++ never shadows the compiler's.
  execute_process(
    COMMAND ${HEDDLE_CONDA} create --yes --quiet --prefix ${prefix} --override-channels --channel conda-forge --no-deps
            ${heddle_${name}_CONDA}
    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(WARNING "${HEDDLE_CONDA} could not install ${name}, so CMake will download it:\n${log}")
  else()
    file(TOUCH ${prefix}/.complete)
  endif()
endfunction()

# Unpacks a release and sets source_dir. Its own CMakeLists.txt is used unless SOURCES_ONLY is given.
function(heddle_download name)
  message(STATUS "heddle: building ${name} from ${heddle_${name}_URL}")
  foreach(option IN LISTS heddle_${name}_OPTIONS)
    set(${option} OFF CACHE BOOL "" FORCE)
  endforeach()
  if(SOURCES_ONLY IN_LIST ARGN)
    set(no_project SOURCE_SUBDIR none)
  endif()
  # SYSTEM comes first, as CMake 3.25.1 takes it for part of any option before it.
  FetchContent_Declare(${name} SYSTEM URL ${heddle_${name}_URL} URL_HASH SHA256=${heddle_${name}_SHA256} ${no_project})
  FetchContent_MakeAvailable(${name})
  string(TOLOWER ${name} lower_name)
  set(source_dir ${${lower_name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(heddle_download_headers name target)
  heddle_download(${name} SOURCES_ONLY)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${source_dir})
endfunction()

# libpng's own build insists on an installed zlib, so both are built here from their C files.
function(heddle_build_png)
  heddle_download(ZLIB SOURCES_ONLY)
  set(zlib_dir ${source_dir})
  heddle_download(PNG SOURCES_ONLY)
  file(GLOB sources ${zlib_dir}/*.c ${source_dir}/png*.c)
  list(FILTER sources EXCLUDE REGEX "/(gz[a-z]*|pngtest)\\.c$")
  configure_file(${source_dir}/scripts/pnglibconf.h.prebuilt png/pnglibconf.h COPYONLY)
  add_library(heddle_png STATIC ${sources})
  target_include_directories(heddle_png SYSTEM PUBLIC ${source_dir} ${zlib_dir} ${CMAKE_CURRENT_BINARY_DIR}/png)
  target_compile_definitions(heddle_png PRIVATE PNG_ARM_NEON_OPT=0 PNG_POWERPC_VSX_OPT=0)
  add_library(PNG::PNG ALIAS heddle_png)
endfunction()

# A macro, so that what find_package() sets reaches the caller.
macro(heddle_require name)
  find_package(${name} ${heddle_${name}_FIND} QUIET)
  if(NOT ${name}_FOUND)
    heddle_install_with_conda(${name} ${HEDDLE_DEPS_DIR}/${name})
    list(APPEND CMAKE_PREFIX_PATH ${HEDDLE_DEPS_DIR}/${name})
    find_package(${name} ${heddle_${name}_FIND} QUIET)
  endif()
  if(${name}_FOUND)
  elseif("${name}" STREQUAL "PNG")
    enable_language(C)
    heddle_build_png()
  elseif("${name}" STREQUAL "Boost")
    heddle_download_headers(Boost Boost::headers)
  elseif("${name}" STREQUAL "Eigen3")
    heddle_download_headers(Eigen3 Eigen3::Eigen)
  elseif("${name}" STREQUAL "CCCL")
    heddle_download(CCCL SOURCES_ONLY)
    find_package(CCCL CONFIG REQUIRED PATHS ${source_dir}/lib/cmake/cccl NO_DEFAULT_PATH)
  else()
    heddle_download(${name})
  endif()
endmacro()
