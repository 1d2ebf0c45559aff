"""Runs clang-tidy on every file in a build's compilation database.

clang-tidy cannot read nvcc's command lines, so each one is reduced to its macros and include paths.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def preprocessor_flags(command: str) -> list[str]:
    """The macros and include paths of a command line. Headers outside the project become system headers."""
    flags: list[str] = []
    words = iter(shlex.split(command))
    for word in words:
        if word.startswith("-D"):
            flags.append(word)
        elif word.startswith("-I"):
            is_ours = Path(word[2:]).is_relative_to(Path.cwd()) and "deps/" not in word
            flags += ["-I" if is_ours else "-isystem", word[2:]]
        elif word.startswith("-isystem"):
            flags += ["-isystem", word.removeprefix("-isystem").lstrip("=") or next(words)]
    return flags


def language_flags(command: str) -> list[str]:
    compiler = Path(shlex.split(command)[0])
    if compiler.name != "nvcc":
        return ["-xc++", "-fopenmp"]
    return ["-xcuda", "--cuda-gpu-arch=sm_90", "--cuda-host-only", "-nocudalib", "-Wno-unknown-cuda-version"]


def tidy(entry: dict[str, str], toolkit: list[str]) -> bool:
    flags = ["-std=c++20", *language_flags(entry["command"]), *preprocessor_flags(entry["command"]), *toolkit]
    result = subprocess.run(["clang-tidy", "--quiet", entry["file"], "--", *flags], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: str, *only: str) -> int:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    suffixes = only or (".cpp", ".cu")  # which leaves out CMake's precompiled headers
    ours = [entry for entry in entries if "deps/" not in entry["file"] and entry["file"].endswith(suffixes)]
    # nvcc finds CCCL by itself, so only the host compiler's command lines say where it is.
    paths = {flag for entry in entries for flag in preprocessor_flags(entry["command"])}
    toolkit = [f"-isystem{path}" for path in paths if Path(path).name == "cccl"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(lambda entry: tidy(entry, toolkit), ours))
    print(f"clang-tidy: {clean} of {len(ours)} files are clean")
    return 0 if clean == len(ours) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
