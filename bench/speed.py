#!/usr/bin/env python3
"""Times cuda-tidy against stock clang-tidy with the plugin, on any database.

The baseline parses each command once, with the flags of --emit-compile-commands.
A speed ratio above 1 means that cuda-tidy is faster. The project is never written to.
The exit status is 1 if cuda-tidy's shortcuts changed a finding, and 2 on a fault.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from comparisons import Comparisons, sample, show
from contenders import BenchError, Contenders

ROOT = Path(__file__).resolve().parent.parent
# In the order that they run in.
COMPARISONS = {
    "cold": Comparisons.cold,
    "warm": Comparisons.warm,
    "edit": Comparisons.edit,
    "floor": Comparisons.floor,
    "checks": Comparisons.checks,
    "memory": Comparisons.memory,
    "same": Comparisons.same,
    "passes": Comparisons.passes,
    "nvcc": Comparisons.nvcc,
}
USUAL = "cold,warm,edit,checks,memory"


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of 1 or more")
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def comparisons(text: str) -> set[str]:
    names = set(COMPARISONS if text == "all" else text.split(","))
    if unknown := names - set(COMPARISONS):
        raise argparse.ArgumentTypeError(f"there is no comparison '{min(unknown)}'")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("database", type=Path, help="compile_commands.json, or its folder")
    add(
        "--files",
        type=pattern,
        default=r"\.cu$",
        metavar="REGEX",
        help="the paths to measure (default: %(default)s)",
    )
    add(
        "--checks",
        default="cuda-*",
        metavar="GLOBS",
        help="the checks that both tools run (default: %(default)s)",
    )
    add("--sample", type=positive, metavar="N", help="measure only N of those files")
    add("--seed", type=int, default=0, help="chooses the samples (default: 0)")
    add(
        "-j",
        dest="jobs",
        type=positive,
        default=len(os.sched_getaffinity(0)),
        help="processes at once, for every tool (default: one for each core)",
    )
    add(
        "--compare",
        type=comparisons,
        default=USUAL,
        metavar="LIST",
        help=f"`all`, or some of {','.join(COMPARISONS)} (default: {USUAL})",
    )
    add(
        "--edits",
        type=positive,
        default=9,
        metavar="N",
        help="how many files `edit` and `floor` change, one at a time (default: 9)",
    )
    add(
        "--slow-sample",
        type=positive,
        default=6,
        metavar="N",
        help="how many files `passes` and `nvcc` measure (default: 6)",
    )
    add(
        "--build",
        type=Path,
        default=ROOT / os.environ.get("CUDA_TIDY_BUILD_DIR", "build"),
        metavar="FOLDER",
        help="cuda-tidy's build folder",
    )
    add(
        "--clang-tidy",
        default=shutil.which("clang-tidy-22") or "clang-tidy",
        metavar="PROGRAM",
        help="stock clang-tidy 22",
    )
    return parser.parse_args()


def commit() -> str:
    if not shutil.which("git"):
        return "unknown"
    words = ["git", "-C", str(ROOT), "describe", "--always", "--dirty"]
    described = subprocess.run(words, capture_output=True, text=True)
    return described.stdout.strip() or "unknown"


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return (
        f"{model[1] if model else platform.machine()}, "
        f"{len(os.sched_getaffinity(0))} cores, {memory / 2**30:.0f} GB"
    )


def benchmark(args: argparse.Namespace, scratch: Path) -> bool:
    """Whether cuda-tidy's answers agreed wherever they were compared."""
    database = Path(os.path.abspath(args.database))
    if database.is_dir():
        database /= "compile_commands.json"
    build = Path(os.path.abspath(args.build))
    driver, plugin = build / "bin/cuda-tidy", build / "lib/libCudaTidy.so"
    for product in (driver, plugin):
        if not product.exists():
            raise BenchError(f"{product} is missing; run scripts/setup")
    tools = Contenders(
        driver, plugin, args.clang_tidy, database, args.jobs, scratch, args.checks
    )

    entries = tools.translate()
    matching = sorted({e.file for e in entries if args.files.search(e.file)})
    if not matching:
        raise BenchError(f"no file of the database matches '{args.files.pattern}'")
    files = sample(matching, args.sample, args.seed)
    show("commit", commit())
    show("hardware", hardware())
    show("load at the start", f"{os.getloadavg()[0]:.2f}")
    show("files", f"{len(files)} of {len(matching)}, seed {args.seed}, -j{args.jobs}")
    print()

    edited = sample(files, args.edits, args.seed)
    few = sample(files, args.slow_sample, args.seed)
    run = Comparisons(tools, entries, files, edited, few)
    # Otherwise the first tool would pay for reading clang and the toolkit from disk.
    tools.run_stock(run.entries_of(files)[:1])
    for name, compare in COMPARISONS.items():
        if name in args.compare:
            compare(run)
    return run.answers_agree


def main() -> int:
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="cuda-tidy-bench-") as scratch:
            return 0 if benchmark(args, Path(scratch)) else 1
    except (BenchError, OSError) as error:
        print(f"speed.py: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
