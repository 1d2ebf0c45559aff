#!/usr/bin/env bash
# Sets up, builds, and then runs the demo, the tests or the benchmarks.
#
#   ./build.sh [demo | test | bench] [arguments for that program]
#
# HEDDLE_BUILD_DIR names the build folder (default: build). HEDDLE_CMAKE_ARGS adds options for CMake.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
build=${HEDDLE_BUILD_DIR:-$root/build}
action=${1:-build}
shift || true

read -ra options <<<"${HEDDLE_CMAKE_ARGS:-}"
case $action in
  build | demo) targets=(heddle_command) ;;
  test) targets=(all) options+=(-DHEDDLE_BUILD_TESTS=ON) ;;
  bench) targets=(heddle_benchmarks) options+=(-DHEDDLE_BUILD_BENCHMARKS=ON) ;;
  *)
    echo "usage: ./build.sh [demo | test | bench] [arguments]" >&2
    exit 2
    ;;
esac

# The first configuration leaves the tests out, so that the demo does not wait for their dependencies.
if [[ ! -f $build/CMakeCache.txt ]]; then
  options=(-DHEDDLE_BUILD_TESTS=OFF "${options[@]}")
  if [[ -z ${CMAKE_GENERATOR:-} ]] && command -v ninja >/dev/null; then options+=(-G Ninja); fi
fi

conda=$(type -P micromamba || type -P mamba || type -P conda || true)
cmake -S "$root" -B "$build" -DHEDDLE_CONDA="$conda" "${options[@]}" >&2
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "${targets[@]}" >&2

case $action in
  demo) exec "$build/bin/heddle" demo "$@" ;;
  test) exec ctest --test-dir "$build" --output-on-failure --no-tests=error "$@" ;;
  bench) exec "$build/bin/heddle_benchmarks" "$@" ;;
esac
