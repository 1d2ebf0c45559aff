"""Prints one CUDA file that holds the C++ of every page, for CI to compile.

Each block becomes the body of a function, in its page's namespace of names.cuh. A block whose first line is a comment
that names a file is an excerpt instead, and must stand in that file word for word.
"""

import re
import sys
from pathlib import Path

BLOCK = re.compile(r"^```(cpp|cmake)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
EXCERPT = re.compile(r"(?://|#) (examples/\S+)\n(.*)", re.DOTALL)
INCLUDE = re.compile(r"^#include.*$", re.MULTILINE)
STRUCT = re.compile(r"^struct.*?^};$", re.DOTALL | re.MULTILINE)


def as_function(page: Path, line: int, code: str) -> str:
    """Kernels cannot take a function's own types, so a struct moves out."""
    body = STRUCT.sub(lambda found: "\n" * found[0].count("\n"), INCLUDE.sub("", code))
    opening = f"namespace {page.stem.lower().replace('-', '_')}_page {{"
    function = f'void at_line_{line}() {{\n#line {line} "{page}"\n{body}}}'
    return "\n".join([*INCLUDE.findall(code), opening, *STRUCT.findall(code), function, "}"])


def main() -> None:
    print('#include "docs/names.cuh"')
    for page in [Path("README.md"), *sorted(Path("docs").glob("*.md"))]:
        text = page.read_text()
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start(2)) + 1
            if excerpt := EXCERPT.match(block[2]):
                if excerpt[2] not in Path(excerpt[1]).read_text():
                    sys.exit(f"{page}:{line}: this is not what {excerpt[1]} says")
            elif block[1] == "cpp":
                print(as_function(page, line, block[2]))


if __name__ == "__main__":
    main()
