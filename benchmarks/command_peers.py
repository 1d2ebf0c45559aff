"""Times the heddle command, from file to file, beside the same job in NumPy, pandas or SciPy.

Usage: python benchmarks/command_peers.py build/bin/heddle [BACKEND...]

The command's time includes its start. The peers run in this process, and so pay nothing for theirs.
"""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped,import-not-found,unused-ignore]
import scipy  # type: ignore[import-untyped,import-not-found,unused-ignore]

SIZES = {"tiny": 100, "odd": 100_003, "large": 10_000_019}
FLOOR = 0.9

Array = np.typing.NDArray[Any]
random = np.random.default_rng(1)


@dataclass
class Job:
    """Its input files last until the next job is made."""

    name: str
    arguments: str
    peer: Callable[[], Array]


def count(values: Array) -> Array:
    return np.histogram(values, 100)[0]


def histogram_jobs(size: int) -> Iterator[Job]:
    np.save("x.npy", random.normal(size=size))
    yield Job("histogram, float64 .npy", "histogram x.npy --bins 100", lambda: count(np.load("x.npy")))
    np.save("x.npy", random.integers(0, 256, size, np.uint8))
    yield Job("histogram, uint8 .npy", "histogram x.npy", lambda: np.bincount(np.load("x.npy"), minlength=256))
    np.save("x.npy", random.integers(0, 4096, size, np.int32))
    yield Job("histogram, int32 .npy", "histogram x.npy", lambda: np.bincount(np.load("x.npy")))

    rows = size // 3
    labels = random.choice(["north", "east", "south", "west"], rows)
    table = pd.DataFrame({"id": np.arange(rows), "label": labels, "x": random.normal(size=rows).round(6)})
    table.to_csv("table.csv", index=False)
    yield Job(
        "histogram, a .csv column",
        "histogram table.csv --columns x --bins 100",
        lambda: count(pd.read_csv("table.csv", usecols=["x"])["x"].to_numpy()),
    )


def sparse_jobs(size: int) -> Iterator[Job]:
    entries, side = size // 3, size // 30
    places = random.integers(0, side, (2, entries))
    scipy.io.mmwrite("a.mtx", scipy.sparse.coo_array((random.normal(size=entries), tuple(places)), (side, side)))
    yield Job("spmv", "spmv a.mtx", lambda: scipy.io.mmread("a.mtx", spmatrix=False) @ np.ones(side))


def dense_jobs(size: int) -> Iterator[Job]:
    for dtype in ["float32", "float64", "int64"]:
        side, small_side = int(size**0.5), int((size / 10) ** 0.5)
        for name, shape_b in [("matrix x vector", (side,)), ("matrix x matrix", (small_side, small_side))]:
            np.save("a.npy", random.integers(-9, 10, (shape_b[0], shape_b[0])).astype(dtype))
            np.save("b.npy", random.integers(-9, 10, shape_b).astype(dtype))
            yield Job(f"{name}, {dtype}", "matmul a.npy b.npy", lambda: np.load("a.npy") @ np.load("b.npy"))


def shortest_path(points: Array) -> Array:
    """Held-Karp from city 0, on all sets of one size at once. SciPy has no exact solver for tours."""
    cities = len(points)
    distance = scipy.spatial.distance.cdist(points, points)
    sets = np.arange(1, 1 << cities, 2)  # those that hold city 0; row `set >> 1` is the set's
    cost = np.full((len(sets), cities), np.inf)
    cost[0, 0] = 0
    for size in range(2, cities + 1):
        layer = sets[np.bitwise_count(sets) == size]
        for last in range(1, cities):
            ending = layer[layer & (1 << last) != 0]
            cost[ending >> 1, last] = (cost[(ending ^ (1 << last)) >> 1] + distance[last]).min(axis=1)

    left, order = sets[-1], [cost[-1].argmin()]
    while order[-1] != 0:
        left ^= 1 << order[-1]
        order.append((cost[left >> 1] + distance[order[-1]]).argmin())
    return np.array(order[::-1])


def tour_jobs(size: int) -> Iterator[Job]:
    cities = size.bit_length() - 3
    np.save("cities.npy", random.random((cities, 2)))
    # A path with a fixed start, unlike a tour, has one best order.
    yield Job(f"tsp, {cities} cities", "tsp cities.npy --open --start 0", lambda: shortest_path(np.load("cities.npy")))


def median_milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times)


def time_peer(job: Job) -> float:
    milliseconds = median_milliseconds(lambda: np.save("peer.npy", job.peer()))
    time.sleep(0.3)  # OpenBLAS's threads spin for a while after a product, on the cores that the command needs
    return milliseconds


def race(program: Path, job: Job, backend: str, peer: float) -> str:
    command = [str(program), *job.arguments.split(), "--backend", backend, "-o", "own.npy"]
    own = median_milliseconds(partial(subprocess.run, command, check=True, capture_output=True))
    np.testing.assert_allclose(np.load("own.npy"), np.load("peer.npy"), rtol=0, atol=1e-9)
    return f"{peer:9.1f}{own:9.1f}{peer / own:7.2f}  {'met' if peer / own >= FLOOR else 'MISSED'}"


def main(program: str, *backends: str) -> None:
    path = Path(program).resolve()
    print(f"{'milliseconds':42}{'peer':>9}{'heddle':>9}{'ratio':>7}  >= {FLOOR}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for size_name, size in SIZES.items():
            for jobs in [histogram_jobs, sparse_jobs, dense_jobs, tour_jobs]:
                for job in jobs(size):
                    peer = time_peer(job)
                    for backend in backends or ["auto"]:
                        print(f"{size_name:7}{job.name:29}{backend:6}{race(path, job, backend, peer)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
