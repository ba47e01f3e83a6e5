"""Prints the fenced blocks of the manual that no test runs: find_unrun.py CHECKOUT.

A test runs a block by naming it with %example. The blocks of the checks' pages are
left to run_check_pages.py, which refuses any that it cannot run.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from pages import Block, blocks_of, find

EXAMPLE = re.compile(r"%example (\S+) '([^']*)'")
EXCUSE = re.compile(r"^(\S+\.md) '([^']*)' +\S", re.MULTILINE)


def accounted_for(root: Path) -> Iterator[Block]:
    for test in (root / "test").rglob("*.test"):
        text = test.read_text("utf-8", "replace")
        for command in re.findall(r"\bRUN:(.*)", text):
            for page, start in EXAMPLE.findall(command):
                yield find(root / page, start.replace("%%", "%"))
    excuses = (root / "test" / "docs" / "not-run.txt").read_text("utf-8")
    for page, start in EXCUSE.findall(excuses):
        yield find(root / page, start)


def main() -> int:
    root = Path(sys.argv[1])
    docs = root / "docs"
    pages = {root / "README.md", *docs.rglob("*.md")} - {*docs.glob("checks/*.md")}
    known = set(accounted_for(root))
    unrun = [b for page in sorted(pages) for b in blocks_of(page) if b not in known]
    for block in unrun:
        print(f"{block}: no test runs this block; see docs/building.md")
    return 1 if unrun else 0


if __name__ == "__main__":
    sys.exit(main())
