"""Draws the map of where each histogram strategy wins.

Usage: python benchmarks/histogram/draw_map.py map.json docs/images
where map.json is from ./build.sh bench --benchmark_filter=^map --benchmark_out=map.json
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

# The Okabe-Ito colours, which people with any common colour blindness can tell apart.
COLOURS = {
    "sort": "#0072b2",
    "global_atomics": "#d55e00",
    "merged_atomics": "#56b4e9",
    "atomic": "#d55e00",
    "multi_pass": "#f0e442",
    "privatized": "#009e73",
    "partition": "#cc79a7",
    "cub": "#888888",
}
SKEWS = ["uniform", "zipf", "70%-one-bin", "sorted"]


class Cell(NamedTuple):
    job: str
    skew: str
    sample_bits: int
    bin_bits: int


Times = dict[Cell, dict[str, float]]


def read_times(report: Path) -> Times:
    times: Times = defaultdict(dict)
    for run in json.loads(report.read_text())["benchmarks"]:
        if run["name"].startswith("map/") and not run.get("error_occurred"):
            _, job, skew, samples, bins, strategy, *_ = run["name"].split("/")
            times[Cell(job, skew, int(samples.split("^")[1]), int(bins.split("^")[1]))][strategy] = run["real_time"]
    return times


def powers(exponents: list[int]) -> list[str]:
    return [f"$2^{{{exponent}}}$" for exponent in exponents]


def draw_curves(axes: Axes, times: Times, job: str, skew: str) -> None:
    most = max(cell.sample_bits for cell in times)
    row = {cell.bin_bits: times[cell] for cell in sorted(times) if cell[:3] == (job, skew, most)}
    for name in [*COLOURS, "automatic", "read_once"]:
        points = {bits: cell[name] for bits, cell in row.items() if name in cell}
        if points:
            form = {"automatic": ".", "read_once": ":"}.get(name, "-")
            axes.plot(list(points), list(points.values()), form, color=COLOURS.get(name, "black"), lw=2, label=name)
    ticks = list(row)[::2]
    axes.set_xticks(ticks, powers(ticks))
    axes.set(yscale="log", xlabel="bins", title=f"$2^{{{most}}}$ samples, {skew}")
    axes.grid(alpha=0.3)


def curves(times: Times, job: str) -> Figure:
    figure, panels = plt.subplots(1, 3, figsize=(12, 3.8), sharey=True, layout="constrained")
    for axes, skew in zip(panels, SKEWS, strict=False):
        draw_curves(axes, times, job, skew)
    panels[0].set_ylabel("microseconds")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def draw_winners(axes: Axes, times: Times, job: str, skew: str) -> set[str]:
    """Colours each cell by its fastest strategy, and labels it with the time of sorting over that of atomics."""
    cells = {cell: rivals for cell, rivals in times.items() if cell[:2] == (job, skew)}
    winners = set()
    for cell, rivals in cells.items():
        winner = min(rivals.keys() & COLOURS.keys() - {"cub"}, key=rivals.__getitem__)
        winners.add(winner)
        corner = (cell.bin_bits - 1, cell.sample_bits - 1.5)
        axes.add_patch(Rectangle(corner, 2, 3, facecolor=COLOURS[winner], edgecolor="white", alpha=0.6))
        ratio = rivals["sort"] / rivals["atomic" if job == "weights" else "global_atomics"]
        label = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}" if ratio >= 0.995 else f"{ratio:.2f}"[1:]
        weight = "bold" if ratio < 1 else "normal"
        axes.text(cell.bin_bits, cell.sample_bits, label, ha="center", va="center", size=8, weight=weight)
    bins = sorted({cell.bin_bits for cell in cells})
    samples = sorted({cell.sample_bits for cell in cells})
    axes.set_xticks(bins, powers(bins))
    axes.set_yticks(samples, powers(samples))
    axes.set(xlim=(bins[0] - 1, bins[-1] + 1), ylim=(samples[0] - 1.5, samples[-1] + 1.5), title=skew)
    return winners


def winners(times: Times, job: str) -> Figure:
    figure, panels = plt.subplots(2, 2, figsize=(12, 5.6), sharex=True, sharey=True, layout="constrained")
    seen = set().union(*(draw_winners(axes, times, job, skew) for axes, skew in zip(panels.flat, SKEWS, strict=True)))
    figure.supxlabel("bins")
    figure.supylabel("samples")
    figure.suptitle("Colour: the fastest strategy. Number: time of sorting / time of atomics, bold where sorting wins.")
    keys = [Patch(color=colour, alpha=0.6, label=name) for name, colour in COLOURS.items() if name in seen]
    figure.legend(handles=keys, loc="outside right center", frameon=False)
    return figure


def main(report: str, folder: str) -> None:
    times = read_times(Path(report))
    for job in ("counts", "weights"):
        for draw in (curves, winners):
            draw(times, job).savefig(Path(folder, f"{job}-{draw.__name__}.png"), dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
