#!/usr/bin/env python3
"""Counts the lines where nvcc emits FP64 unasked, and how many cuda-tidy reports.

Each .cu file is compiled to PTX with -lineinfo. An instruction on .f64 that does
more than move a value belongs to the innermost line of the user's among those it
was inlined at. Three rules then remove instructions, and a line goes with its last:

  double declared  The kernel or a function that it calls keeps a double in memory,
                   or has `double` in its signature or in the user's preprocessed
                   text, by that name or through a typedef at file scope.
  variadic         A float is widened only to be stored for printf.
  float library    The argument reduction of sinf and its kin, and what lies in a
                   library function with no `double` in its signature, other than
                   the overloads of the math functions.

A line is reported if cuda-double-literal or cuda-double-math has a finding in its
statement, since they report an expression of several lines once.
"""

import argparse
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import commands
from commands import Entry

ROOT = Path(__file__).resolve().parent.parent
CHECKS = "-*,cuda-double-literal,cuda-double-math"

TARGETS = {
    "-arch",
    "--gpu-architecture",
    "-code",
    "--gpu-code",
    "-gencode",
    "--generate-code",
}
# These choose another output, or turn the optimiser off.
MODES = {"-c", "--compile", "-cubin", "-fatbin", "-ptx", "-G", "--device-debug"}

LINE_MARKER = re.compile(r'^# (\d+) "(.*)"(.*)\n', re.MULTILINE)
QUOTED = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]*|[^'\\\n])'""")
DEVICE_HEAD = re.compile(r"__attribute__\(\((device|global)\)\)|\bconstexpr\b")
DOUBLE_ALIAS = re.compile(r"typedef\s+double\s+(\w+)|using\s+(\w+)\s*=\s*double\b")
MATH_OVERLOADS = {"cmath", "math.h", "math_functions.h", "math_functions.hpp"}

PTX_FUNCTION = re.compile(
    r"^(?:\.\w+ )?\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*^\{$(.*?)^\}$",
    re.MULTILINE | re.DOTALL,
)
PTX_LOCATION = re.compile(
    r"\.loc\s+(\d+ \d+ \d+)(?:, function_name (\S+), inlined_at (\d+ \d+ \d+))?"
)
PTX_FP64 = re.compile(r"(?:@\S+\s+)?([a-z]\S*\.f64\S*)\s+(.*);")
MOVES = ("ld.", "ldu.", "st.", "mov.", "selp.")
# Calls pass their arguments through .param, and printf's through .local.
DOUBLE_IN_MEMORY = re.compile(r"\s(?:ldu?|st|atom|red)(?!\.local|\.param)\S*\.f64")
# Pi / 2^64, by which sinf scales the remainder of a large argument.
REDUCTION = re.compile(r"mul\S*\.f64\s+(%\w+), (%\w+), 0d3BF921FB54442D19")


class Verdict(IntEnum):
    """In the order that the rules apply."""

    DOUBLE_DECLARED = 0
    VARIADIC = 1
    FLOAT_LIBRARY = 2
    COUNTS = 3


class Line(NamedTuple):
    file: str
    number: int


class Frame(NamedTuple):
    line: Line
    # Mangled; empty unless it was inlined.
    function: str


@cache
def real_path(directory: Path, name: str) -> str:
    return os.path.realpath(directory / name)


@cache
def signature_has_double(mangled: str) -> bool:
    done = subprocess.run(["c++filt", mangled], capture_output=True, check=True)
    return b"double" in done.stdout


def ptx_step(entry: Entry, arch: str) -> Entry | None:
    step = commands.nvcc_step(entry)
    if step is None:
        return None
    kept = []
    words = iter(step.arguments)
    for word in words:
        if word in TARGETS:
            next(words, None)
        elif word not in MODES and word.partition("=")[0] not in TARGETS:
            kept.append(word)
    return replace(step, arguments=(*kept, f"-arch={arch}", "-ptx", "-lineinfo"))


def is_current(ptx: Path, directory: Path) -> bool:
    if not ptx.exists():
        return False
    text = ptx.with_suffix(".ii").read_text(errors="replace")
    names = {name for _, name, _ in LINE_MARKER.findall(text)}
    inputs = (directory / name for name in names)
    built = ptx.stat().st_mtime
    return all(file.stat().st_mtime <= built for file in inputs if file.is_file())


def compile_to_ptx(step: Entry, folder: Path) -> Path | None:
    """The PTX file, with the preprocessed source beside it as .ii."""
    key = hashlib.sha256(repr(step).encode(errors="replace")).hexdigest()[:16]
    ptx = folder / f"{Path(step.file).stem}-{key}.ptx"
    if is_current(ptx, step.directory):
        return ptx
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "output.ptx")
        words = [*step.arguments, "-keep", "-keep-dir", scratch, "-o", str(output)]
        done = subprocess.run(words, cwd=step.directory, capture_output=True)
        if done.returncode:
            first = re.search(r".*(error|fatal).*|$", done.stderr.decode("latin-1"))
            print(f"  nvcc failed: {step.file}: {first and first[0]}", flush=True)
            return None
        shutil.move(next(Path(scratch).glob("*.ii")), ptx.with_suffix(".ii"))
        shutil.move(output, ptx)
    return ptx


class Source:
    """The user's part of a preprocessed file: its statements and device functions."""

    def __init__(self, text: str, directory: Path) -> None:
        self.statements: dict[Line, set[int]] = defaultdict(set)
        self.in_function_with_double: set[Line] = set()
        self._double_names = ["double[1-4]?", r"double4_\d+a"]
        # For each file, the lines of its #include directives, and what they name.
        self._includes: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.files = self._user_files(text, directory)
        for file, lines in self.files.items():
            self._scan(file, "\n".join(lines))

    def _user_files(self, text: str, directory: Path) -> dict[str, list[str]]:
        parts = LINE_MARKER.split(text)
        paths = [real_path(directory, name) for name in parts[2::4]]
        runtime = next(path for path in paths if path.endswith("/cuda_runtime.h"))
        toolkit = os.path.dirname(runtime) + "/"
        flags = zip(paths, parts[3::4], strict=True)
        system = {path for path, flag in flags if flag.startswith(" 1 3")}
        steps = zip(paths, paths[1:], parts[5::4], parts[7::4], strict=False)
        for inner, outer, next_line, flag in steps:
            if flag.startswith(" 2"):
                self._includes[outer].append((int(next_line) - 1, inner))
        files: dict[str, list[str]] = defaultdict(list)
        for first, path, body in zip(parts[1::4], paths, parts[4::4], strict=True):
            if path in system or path.startswith(toolkit):
                continue
            lines = files[path]
            for number, line in enumerate(body.split("\n"), int(first)):
                lines += [""] * (number + 1 - len(lines))
                lines[number] += QUOTED.sub('""', line)
        return dict(files)

    def _scan(self, file: str, text: str) -> None:
        # For each open brace: its head's offset and line, if it is a device function's.
        blocks: list[tuple[int, int] | None] = []
        last = 0
        for piece in re.finditer(r"(\s*)([^;{}]*)([;{}]|\Z)", text):
            space, words, end = piece.groups()
            first = last + space.count("\n")
            last = first + words.count("\n")
            if words:
                for number in range(first, last + 1):
                    self.statements[Line(file, number)].update(range(first, last + 1))
            if not blocks and (alias := DOUBLE_ALIAS.match(words)):
                self._double_names.append(alias[1] or alias[2])
            if end == "{":
                is_device = DEVICE_HEAD.search(words) is not None
                blocks.append((piece.start(), first) if is_device else None)
            elif end == "}" and blocks and (head := blocks.pop()):
                names = "|".join(self._double_names)
                numbers = range(head[1], last + 1)
                body = [text[head[0] : piece.end()]]
                for number, included in self._includes[file]:
                    if number in numbers:
                        body += self.files.get(included, [])
                if re.search(rf"\b({names})\b", "\n".join(body)):
                    self.in_function_with_double.update(Line(file, n) for n in numbers)


@dataclass
class Function:
    name: str
    is_kernel: bool
    body: str
    frames: set[Frame] = field(default_factory=set)
    # Opcode, operands, and where it was inlined, innermost first.
    fp64: list[tuple[str, str, list[Frame]]] = field(default_factory=list)


def read_ptx(text: str, directory: Path) -> Iterator[Function]:
    files = {
        index: real_path(directory, name)
        for index, name in re.findall(r'\.file\s+(\d+) "(.*?)"', text)
    }
    names: dict[str, str] = defaultdict(str)
    for label, data in re.findall(r"(\$L__info_string\d+):((?:\n\.b8 .*)+)", text):
        codes = map(int, re.findall(r"\b\d+", data))
        names[label] = bytes(codes).rstrip(b"\0").decode()

    for kind, name, body in PTX_FUNCTION.findall(text):
        function = Function(name, kind == "entry", body)
        # A position that comes again may leave out where it was inlined.
        stacks: dict[str, list[Frame]] = {}
        stack: list[Frame] = []
        for row in map(str.strip, body.split("\n")):
            if location := PTX_LOCATION.match(row):
                position, label, caller = location.groups()
                index, number, _ = position.split()
                if caller or position not in stacks:
                    frame = Frame(Line(files[index], int(number)), names[label])
                    stacks[position] = [frame, *stacks.get(caller, [])]
                    function.frames.add(frame)
                stack = stacks[position]
            elif (found := PTX_FP64.match(row)) and not found[1].startswith(MOVES):
                function.fp64.append((found[1], found[2], stack))
        yield function


def declares_double(function: Function, source: Source) -> bool:
    return bool(
        DOUBLE_IN_MEMORY.search(function.body)
        or re.search(rf"\.f64\s.*\[{re.escape(function.name)}_param", function.body)
        or any(f.line in source.in_function_with_double for f in function.frames)
        or signature_has_double(function.name)
    )


def without_declared_double(functions: list[Function], source: Source) -> set[str]:
    """The functions that run in some kernel that declares no double."""
    by_name = {function.name: function for function in functions}
    callees = {
        f.name: by_name.keys() & re.findall(r"\bcall\S*\s+(?:\(.*\),\s*)?(\w+)", f.body)
        for f in functions
    }
    called = set().union(*callees.values())
    found = set()
    # What nothing here calls is a kernel, or is called from another file.
    for root in (f.name for f in functions if f.is_kernel or f.name not in called):
        reached = [root]
        for name in reached:
            reached += callees[name].difference(reached)
        group = [by_name[name] for name in reached]
        # The helpers of pow and sin take doubles whoever calls them.
        own = (f for f in group if f.name == root or has_user_code(f, source))
        if any(f.fp64 for f in group) and not any(
            declares_double(f, source) for f in own
        ):
            found.update(reached)
    return found


def has_user_code(function: Function, source: Source) -> bool:
    return any(frame.line.file in source.files for frame in function.frames)


def is_variadic(opcode: str, operands: str, body: str) -> bool:
    if not opcode.endswith(".f64.f32") or "vprintf" not in body:
        return False
    register = operands.partition(",")[0]
    uses = re.findall(rf"^\s*(\S+).*{register}\b", body, re.MULTILINE)
    return all(use == opcode or use.startswith("st.local") for use in uses)


def is_in_float_library(library: list[Frame]) -> bool:
    return bool(
        library
        and Path(library[-1].line.file).name not in MATH_OVERLOADS
        and not signature_has_double(library[-1].function)
    )


def judge(ptx: Path, directory: Path) -> Iterator[tuple[Line, Verdict, set[int]]]:
    """The user's line of each FP64 instruction, its verdict, and its statement."""
    functions = list(read_ptx(ptx.read_text(errors="replace"), directory))
    if not any(function.fp64 for function in functions):
        return
    source = Source(ptx.with_suffix(".ii").read_text(errors="replace"), directory)
    undeclared = without_declared_double(functions, source)
    for function in functions:
        reduction = {r for pair in REDUCTION.findall(function.body) for r in pair}
        for opcode, operands, stack in function.fp64:
            own = (i for i, f in enumerate(stack) if f.line.file in source.files)
            depth = next(own, None)
            # Line 0 marks what the optimiser merged or moved.
            if depth is None or stack[depth].line.number == 0:
                continue
            if function.name not in undeclared:
                verdict = Verdict.DOUBLE_DECLARED
            elif is_variadic(opcode, operands, function.body):
                verdict = Verdict.VARIADIC
            elif reduction.intersection(operands.split(", ")) or is_in_float_library(
                stack[:depth]
            ):
                verdict = Verdict.FLOAT_LIBRARY
            else:
                verdict = Verdict.COUNTS
            line = stack[depth].line
            yield line, verdict, source.statements[line] | {line.number}


def findings(project: Path, files: set[str], options: argparse.Namespace) -> set[Line]:
    if not files:
        return set()
    words = [
        *(options.cuda_tidy, "-p", project, "-j1", f"--arch={options.arch}"),
        *(f"--config={{Checks: '{CHECKS}'}}", "--header-filter=.*"),
        *("--output-format=json", *sorted(files)),
    ]
    done = subprocess.run(words, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(f"{done.stderr}cuda-tidy ended with status {done.returncode}")
    if done.returncode:
        print(f"  cuda-tidy ended with status {done.returncode}; its misses count")
    return {
        Line(real_path(Path.cwd(), finding["file"]), finding["line"])
        for finding in json.loads(done.stdout)["findings"]
        if finding["check"].startswith("cuda-double-")
    }


def chosen_steps(project: Path, options: argparse.Namespace) -> list[Entry]:
    entries = commands.read_database(project / "compile_commands.json")
    steps = [
        step
        for entry in entries
        if entry.file.endswith(".cu") and re.search(options.files, entry.file)
        if (step := ptx_step(entry, options.arch))
    ]
    if options.sample is not None:
        random.Random(0).shuffle(steps)
    return steps[: options.sample]


def print_line(label: str, line: Line) -> None:
    text = Path(line.file).read_text(errors="replace").split("\n")[line.number - 1]
    print(f"  {label}: {line.file}:{line.number}: {text.strip()}")


def measure(project: Path, options: argparse.Namespace) -> Counter[str]:
    print(project, flush=True)
    counts: Counter[str] = Counter()
    verdicts: dict[Line, Verdict] = {}
    statements: dict[Line, set[int]] = {}
    files = set()
    for step in chosen_steps(project, options):
        ptx = compile_to_ptx(step, options.cache)
        if ptx is None:
            continue
        counts["files"] += 1
        for line, verdict, statement in judge(ptx, step.directory):
            verdicts[line] = max(verdict, verdicts.get(line, verdict))
            statements[line] = statement
            if verdict == Verdict.COUNTS:
                files.add(step.file)

    found = findings(project, files, options)
    for line, verdict in sorted(verdicts.items()):
        if verdict != Verdict.COUNTS:
            outcome = verdict.name.lower().replace("_", " ")
        elif line in found:
            outcome = "on the line"
        elif any(Line(line.file, number) in found for number in statements[line]):
            outcome = "in the statement"
        else:
            outcome = "missed"
        counts.update(["lines", outcome])
        if options.verbose or outcome == "missed":
            print_line(outcome, line)
    return counts


def print_counts(counts: Counter[str]) -> None:
    reported = counts["on the line"] + counts["in the statement"]
    total = reported + counts["missed"]
    share = f" ({reported / total:.1%})" if total else ""
    rules = ("double declared", "variadic", "float library")
    print(f"  files compiled {counts['files']}, lines with FP64 {counts['lines']}")
    print("  removed: " + ", ".join(f"{rule} {counts[rule]}" for rule in rules))
    print(
        f"  reported {reported} / {total}{share}, {counts['on the line']} on the line"
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("projects", nargs="+", type=Path, help="folders with a compile_commands.json")
    add("--cuda-tidy", type=Path, default=ROOT / "build/bin/cuda-tidy", metavar="FILE")
    add("--arch", default="sm_86", help="default: %(default)s")
    add("--files", type=re.compile, default="", metavar="REGEX", help="only these")
    add("--sample", type=int, metavar="N", help="N random files of each project")
    add("--cache", type=Path, metavar="FOLDER", help="keep the PTX for the next run")
    add("--verbose", action="store_true", help="print every line, not only the misses")
    options = parser.parse_args()
    if not options.cuda_tidy.is_file():
        parser.error(f"{options.cuda_tidy} does not exist; run scripts/setup")
    for project in options.projects:
        if not (project / "compile_commands.json").is_file():
            parser.error(f"{project} has no compile_commands.json")
    return options


def main() -> None:
    options = parse_options()
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        options.cache = options.cache or Path(scratch)
        options.cache.mkdir(parents=True, exist_ok=True)
        for project in options.projects:
            counts = measure(project.resolve(), options)
            print_counts(counts)
            total += counts
    if len(options.projects) > 1:
        print("all projects")
        print_counts(total)


if __name__ == "__main__":
    main()
