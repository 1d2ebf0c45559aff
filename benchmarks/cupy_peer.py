"""Sets heddle's wall-clock times beside those of CuPy's histogram2d and its int32 matmul.

Usage: python benchmarks/cupy_peer.py build/bin/heddle_benchmarks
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

# A job's name in histogram/axes.cpp, whether it has weights, and the least ratio that is wanted.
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


def heddle_times(program: str, pattern: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "times.json")
        command = [program, f"--benchmark_filter={pattern}", f"--benchmark_out={report}"]
        subprocess.run(command, check=True, capture_output=True)
        runs = json.loads(report.read_text())["benchmarks"]
    return {run["name"].split("/iterations")[0]: run["real_time"] for run in runs}


def print_ratio(job: str, peer: float, own: float, floor: float) -> None:
    verdict = "met" if peer / own >= floor else "MISSED"
    print(f"{job:34}{peer:8.0f}{own:8.0f}{peer / own:7.1f}  >= {floor:<4} {verdict}")


def compare_histograms(program: str) -> None:
    distributions = ["uniform", "zipf", "70%-one-bin", "one-bin"]
    ours = heddle_times(program, f"^axes/10Mi/float32/({'|'.join(distributions)})/wall/")
    weights = cupy.random.random(SIZE, dtype=cupy.float32).astype(cupy.float64)
    for distribution in distributions:
        keys = draw_keys(distribution)
        x, y = spread_over_bins(keys // SIDE), spread_over_bins(keys % SIDE)
        count = partial(cupy.histogram2d, x, y, SIDE, [[LOW, HIGH]] * 2)
        for job, is_weighted, floor in JOBS:
            peer = median_microseconds(partial(count, weights=weights if is_weighted else None))
            print_ratio(f"{distribution} {job}", peer, ours[f"axes/10Mi/float32/{distribution}/wall/{job}"], floor)


def compare_products(program: str) -> None:
    ours = heddle_times(program, "^matmul/int32/.*/wall")
    for m, k, n, floor in [(2000, 100, 100, 3), (1 << 20, 100, 100, 1.5), (4096, 4096, 4096, 4)]:
        a, b = (cupy.random.randint(-(2**31), 2**31 - 1, shape, dtype=cupy.int32) for shape in [(m, k), (k, n)])
        peer = median_microseconds(partial(cupy.matmul, a, b))
        print_ratio(f"int32 {m} x {k} x {n}", peer, ours[f"matmul/int32/{m}x{k}x{n}/wall"], floor)


def main(program: str) -> None:
    print(f"{'':34}{'CuPy':>8}{'heddle':>8}{'ratio':>7}")
    compare_histograms(program)
    compare_products(program)


if __name__ == "__main__":
    main(*sys.argv[1:])
