"""Prints the example of docs/ci.md that starts with a given line, or the shell
commands in it."""

import re
import sys
from pathlib import Path

page, first = Path(sys.argv[1]).read_text(), sys.argv[2]
(block,) = (
    b for b in re.findall(r"```\w+\n(.*?)```", page, re.S) if b.startswith(first)
)
if sys.argv[3:] == ["--commands"]:
    unfolded = re.sub(r"run: >\n +(.*)\n +", r"run: \1 ", block)
    print("\n".join(re.findall(r"(?:run:|-) ((?:cmake|cuda-tidy) .*)", unfolded)))
else:
    print(block, end="")
