#!/usr/bin/env bash
# Runs the GPU tests under compute-sanitizer's tools, with pooling off so that it cannot hide a stray access.
#
#   tests/sanitize.sh build/bin/heddle_tests [TOOL...]
#
# The tools mostly wait on the host, so each test case gets a process, and a core. TESTS replaces the Catch2 filter.
set -euo pipefail

program=$1
shift
(($#)) || set -- memcheck initcheck synccheck racecheck
filter=${TESTS:-~[huge]~[provokes_cuda_error]*on_cuda*}
export HEDDLE_NO_POOL=1 HEDDLE_REQUIRE_GPU=1 OMP_WAIT_POLICY=passive

check() {
  local log start=$SECONDS
  if log=$(compute-sanitizer --tool "$2" --error-exitcode 1 --print-limit 3 "$1" "${3//,/\\,}" --allow-running-no-tests 2>&1); then
    echo "clean   $2  $((SECONDS - start)) s  $3"
  else
    printf 'FAILED  %s  %s\n%s\n' "$2" "$3" "$log"
    return 1
  fi
}
export -f check

for tool; do
  "$program" --list-tests --verbosity quiet "$filter" | while IFS= read -r name; do printf '%s\0%s\0' "$tool" "$name"; done
done | xargs -0 -n2 -P"$(nproc)" bash -c 'check "$@"' - "$program"
