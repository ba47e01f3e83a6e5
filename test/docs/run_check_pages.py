"""Runs the examples of checks' pages, and prints where a page is wrong.

docs/adding-a-check.md says how a page shows its example.
"""

import argparse
import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pages import Block, blocks_of


@dataclass
class Example:
    code: Block
    output: Block | None = None
    fixed: Block | None = None


def spans(*blocks: Block | None) -> list[str]:
    """The inline code in the prose before the blocks."""
    return [s for b in blocks if b for s in re.findall(r"`([^`]+)`", b.lead)]


def examples_of(page: Path) -> list[Example]:
    examples: list[Example] = []
    for block in blocks_of(page):
        last = examples[-1] if examples else None
        is_fix = any(span.startswith("--fix") for span in spans(block))
        if block.language == "cuda" and not is_fix:
            examples.append(Example(block))
        elif block.language == "cuda" and last and not last.fixed:
            last.fixed = block
        elif block.language in ("", "text") and last and not last.output:
            last.output = block
        else:
            sys.exit(f"{block}: neither an example, nor its output or its fix")
    if not examples:
        sys.exit(f"{page}: no example")
    return examples


def options_of(example: Example) -> list[str]:
    check = example.code.page.stem
    words = spans(example.code, example.output, example.fixed)
    settings = [f"{check}.{w}" for w in words if re.fullmatch(r"\w+: \w+", w)]
    return [
        f"--config={{Checks: '-*,{check}', CheckOptions: {{{', '.join(settings)}}}}}",
        *(word for word in words if word.startswith(("--arch=", "--checks=", "--fix"))),
    ]


def shows_messages(shown: str, output: str) -> bool:
    """A page shows every warning, and may leave out notes."""
    wanted = shown.splitlines()
    printed = re.findall(
        r"^\S.*?: ((?:warning|error|note): .*?)(?: \[[\w.,-]+\])?$", output, re.M
    )
    kept = [line for line in printed if line in wanted or not line.startswith("note")]
    return bool(wanted) and wanted == kept


def shows_fix(shown: str, before: str, after: str) -> bool:
    """A page shows one stretch of the result, which holds every changed line."""
    wanted = [line.strip() for line in shown.splitlines()]
    result = [line.strip() for line in after.splitlines()]
    changes = difflib.ndiff(before.splitlines(), after.splitlines())
    changed = {line[2:].strip() for line in changes if line.startswith("+")}
    starts = (result[i : i + len(wanted)] for i in range(len(result)))
    return bool(changed) and changed <= set(wanted) and wanted in starts


def fault_of(example: Example, cuda_tidy: list[str]) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "example.cu")
        file.write_text(example.code.text, "utf-8")
        command = [*cuda_tidy, *options_of(example), file.name, "--"]
        if "#include <ATen/" in example.code.text:
            command += shlex.split(os.environ["CUDA_TIDY_TORCH_FLAGS"])
        run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        result = file.read_text("utf-8")
    if run.returncode != 0:
        return f"{example.code}: it was not analysed:\n{run.stdout}{run.stderr}"
    if not example.output or not shows_messages(example.output.text, run.stdout):
        return f"{example.output or example.code}: cuda-tidy prints:\n{run.stdout}"
    if example.fixed and not shows_fix(example.fixed.text, example.code.text, result):
        return f"{example.fixed}: the fix gives:\n{result}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cuda_tidy")
    parser.add_argument("pages", type=Path, nargs="+")
    parser.add_argument("--load", help="a plugin that holds the check")
    given = parser.parse_args()
    cuda_tidy = [given.cuda_tidy, *([f"--load={given.load}"] if given.load else [])]

    examples = [example for page in given.pages for example in examples_of(page)]
    faults = [fault for e in examples if (fault := fault_of(e, cuda_tidy))]
    print(*faults, f"{len(examples)} examples run, {len(faults)} wrong", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
