"""Sets heddle's wall-clock times on 10 Mi float pairs beside those of cupy.histogram2d.

Usage: python benchmarks/histogram/cupy_peer.py build/bin/heddle_benchmarks
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cupy  # type: ignore[import-not-found]

SIZE = 10 << 20
SIDE = 256
LOW, HIGH = -3.7, 5.3

# A job's name in axes.cpp, whether it has weights, and the least ratio that is wanted.
JOBS = [("counts", False, 30), ("weights/automatic", True, 3), ("weights/atomic", True, 10)]


def draw_keys(distribution: str) -> cupy.ndarray:
    """Bins with the shares that src/datasets/keys.hpp gives them."""
    bins = SIDE * SIDE
    uniform = cupy.random.randint(0, bins, SIZE)
    fraction = cupy.random.random(SIZE)
    ranks = {
        "uniform": uniform,
        "zipf": ((bins + 1) ** fraction).astype(int) - 1,
        "70%-one-bin": cupy.where(fraction < 0.7, 0, uniform),
        "one-bin": 0 * uniform,
    }
    return cupy.random.permutation(bins)[ranks[distribution]]


def spread_over_bins(bins: cupy.ndarray) -> cupy.ndarray:
    return (LOW + (bins + cupy.random.uniform(0.01, 0.99, SIZE)) * (HIGH - LOW) / SIDE).astype(cupy.float32)


def median_microseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(21):
        start = time.perf_counter()
        work()
        cupy.cuda.runtime.deviceSynchronize()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


def heddle_times(program: str, distributions: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "times.json")
        only = f"--benchmark_filter=^axes/10Mi/float32/({'|'.join(distributions)})/wall/"
        subprocess.run([program, only, f"--benchmark_out={report}"], check=True, stdout=subprocess.DEVNULL)
        runs = json.loads(report.read_text())["benchmarks"]
    return {run["name"].split("/iterations")[0]: run["real_time"] for run in runs}


def main(program: str) -> None:
    distributions = ["uniform", "zipf", "70%-one-bin", "one-bin"]
    ours = heddle_times(program, distributions)
    weights = cupy.random.random(SIZE, dtype=cupy.float32).astype(cupy.float64)
    print(f"{'':34}{'CuPy':>8}{'heddle':>8}{'ratio':>7}")
    for distribution in distributions:
        keys = draw_keys(distribution)
        x, y = spread_over_bins(keys // SIDE), spread_over_bins(keys % SIDE)
        count = partial(cupy.histogram2d, x, y, SIDE, [[LOW, HIGH]] * 2)
        for job, is_weighted, floor in JOBS:
            peer = median_microseconds(partial(count, weights=weights if is_weighted else None))
            own = ours[f"axes/10Mi/float32/{distribution}/wall/{job}"]
            verdict = "met" if peer / own >= floor else "MISSED"
            print(f"{distribution:14}{job:20}{peer:8.0f}{own:8.0f}{peer / own:7.1f}  >= {floor:<3} {verdict}")


if __name__ == "__main__":
    main(*sys.argv[1:])
