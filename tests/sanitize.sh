#!/usr/bin/env bash
# Runs the GPU tests under compute-sanitizer's tools, with pooling off so that it cannot hide a stray access.
#
#   tests/sanitize.sh build/bin/heddle_tests [TOOL...]
#
# Each test case gets a process of its own. TESTS replaces the Catch2 filter, and JOBS the number that run at once.
set -euo pipefail

program=$1
shift
(($#)) || set -- memcheck initcheck synccheck racecheck
export HEDDLE_NO_POOL=1 HEDDLE_REQUIRE_GPU=1 OMP_WAIT_POLICY=passive

check() {
  local log flags=() start=$SECONDS
  # These two need not see what other libraries' kernels write, and would spend most of their time there.
  [[ $2 != racecheck && $2 != synccheck ]] || flags=(--kernel-name kns=heddle)
  # While two threads launch at once, initcheck takes some written memory for unwritten: see docs/building.md.
  [[ $2 != initcheck || $3 != *threads* ]] || flags=(--force-blocking-launches)
  if log=$(compute-sanitizer --tool "$2" "${flags[@]}" --error-exitcode 1 --print-limit 3 "$1" "${3//,/\\,}" 2>&1); then
    echo "clean   $2  $((SECONDS - start)) s  $3"
  else
    printf 'FAILED  %s  %s\n%s\n' "$2" "$3" "$log"
    return 1
  fi
}
export -f check

for tool; do
  filter='~[huge]~[provokes_cuda_error]*on_cuda*'
  [[ $tool != racecheck ]] || filter="~[heavy]$filter" # it logs each access to shared memory, and they make billions
  "$program" --list-tests --verbosity quiet "${TESTS:-$filter}" | while IFS= read -r name; do printf '%s\0%s\0' "$tool" "$name"; done
done | xargs -0 -n2 -P"${JOBS:-$(nproc)}" bash -c 'check "$@"' - "$program"
