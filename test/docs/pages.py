"""Prints an example of the manual: pages.py PAGE START.

PAGE is relative to the checkout, and START begins exactly one of its fenced blocks.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(
    r"^(?P<fence> *(?:`{3,}|~{3,}))(?P<language>[^`\n]*)\n(?P<text>.*?)^(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    # The prose since the block before it, or since the heading.
    lead: str

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def blocks_of(page: Path) -> list[Block]:
    whole = page.read_text("utf-8")
    blocks, end = [], 0
    for match in FENCED.finditer(whole):
        line = whole.count("\n", 0, match.start()) + 1
        lead = whole[end : match.start()].rpartition("\n#")[2]
        blocks.append(Block(page, line, match["language"], match["text"], lead))
        end = match.end()
    if re.search(r"^[ >]*(```|~~~)", FENCED.sub("", whole), re.MULTILINE):
        sys.exit(f"{page}: a fence has no equal one to close it, or is in a quotation")
    return blocks


def find(page: Path, start: str) -> Block:
    found = [block for block in blocks_of(page) if block.text.startswith(start)]
    if len(found) != 1:
        sys.exit(f"{page}: {len(found)} blocks start with '{start}'")
    return found[0]


if __name__ == "__main__":
    print(find(ROOT / sys.argv[1], sys.argv[2]).text, end="")
