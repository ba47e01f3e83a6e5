"""Checks the two double checks against measured expressions; see fp64-rows.test.

usage: check_rows.py ROWS FOLDER NVCC TIDY... -- FLAGS...
"""

import csv
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

PRELUDE = """\
#include <cmath>
#include <cstdio>
#include <cuda_bf16.h>
constexpr double KD = 0.1, KH = 0.5;
constexpr float KF = 0.1f;
__constant__ double CD;
template <class T> __device__ T same(T a, T b) { return a < b ? a : b; }
__device__ float takef(float x) { return x; }
__device__ float ov(float) { return 1; }
__device__ double ov(double) { return 2; }
"""
PARAMETERS = (
    "float *o, int *i, double *d, __half *h, __nv_bfloat16 *b, "
    "float y, float z, int n, unsigned u"
)
FIRST_LINE = PRELUDE.count("\n") + 1
# Each goes on the line of the row that calls it, so its finding is that row's.
TEMPLATES = {"tcast": "T(0.5)*y", "tcast1": "T(0.1)*y", "traw": "0.1*y"}


def write_kernels(file: Path, bodies: list[str]) -> Path:
    text = PRELUDE
    for index, body in enumerate(bodies):
        for name, value in TEMPLATES.items():
            if f"{name}(" in body:
                text += f"template <class T> __device__ T {name}(T y) "
                text += f"{{ return {value}; }} "
        text += f'extern "C" __global__ void row{index}({PARAMETERS}) {{ {body} }}\n'
    file.write_text(text)
    return file


def findings(
    tidy: list[str], file: Path, option: str, *more: str
) -> dict[int, list[tuple[str, str]]]:
    """Maps each row to its findings: the check, and 'fix' or 'no fix'."""
    config = f"--config={{Checks: '-*,cuda-double-*', CheckOptions: {{{option}}}}}"
    split = tidy.index("--")
    command = [*tidy[:split], config, *more, str(file), *tidy[split:]]
    output = subprocess.check_output(command, text=True)
    found: dict[int, list[tuple[str, str]]] = defaultdict(list)
    pattern = r":(\d+):\d+: (?:warning: .*\[cuda-double-(\w+)\]|note: no automatic)"
    for line, check in re.findall(pattern, output):
        of_row = found[int(line) - FIRST_LINE]
        of_row.append((check, "fix") if check else (of_row.pop()[0], "no fix"))
    return found


def fp64_counts(nvcc: str, file: Path) -> dict[int, int]:
    """Maps each row to the number of FP64 instructions in its PTX."""
    ptx = file.with_suffix(".ptx")
    flags = ["-ptx", "-w", "-arch=sm_86", "--expt-relaxed-constexpr"]
    subprocess.check_call([nvcc, *flags, str(file), "-o", str(ptx)])
    kernels = re.findall(
        r"(?s)\.entry row(\d+)(.*?)(?=\.entry|\.func|$)", ptx.read_text()
    )
    instruction = re.compile(r"^\W*(?!mov|ld|st|reg|param)[a-z][\w.]*\.f64\b", re.M)
    return {int(row): len(instruction.findall(body)) for row, body in kernels}


def all_float(code: str) -> str:
    code = re.sub(r"M_PI|KD|KH", "KF", code).replace("traw", "tcast1")
    code = re.sub(r"(?:std::)?\b(pow|sqrt|fmax)\(", r"\1f(", code)
    return re.sub(r"(0x[\d.]+p\d|\d[\d.]*e-?\d+|\d+\.\d*)[fL]?", r"\1f", code)


def main() -> None:
    table, folder, nvcc, *tidy = sys.argv[1:]
    with open(table) as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    work = Path(folder)
    work.mkdir(parents=True, exist_ok=True)
    bodies = ["" if r["verdict"] == "ill-formed" else r["code"] for r in rows]
    file = write_kernels(work / "rows.cu", bodies)
    floats = [all_float(r["code"]) if r["verdict"] == "fix" else "" for r in rows]

    before = fp64_counts(nvcc, file)
    costly = findings(tidy, file, "cuda-double-literal.IgnoreFoldable: true")
    strict = findings(tidy, file, "cuda-double-math.Strict: true")
    default = findings(tidy, file, "", "--fix")
    second = findings(tidy, file, "")
    after = fp64_counts(nvcc, file)
    in_float = fp64_counts(nvcc, write_kernels(work / "floats.cu", floats))

    faults = []
    for at, row in enumerate(rows):
        verdict, survives = row["verdict"], row["fp64_survives"] == "yes"
        wanted = set() if row["check"] == "none" else {(row["check"], verdict)}
        is_asked_for = verdict in ("declared", "variadic")
        is_fixed = verdict == "fix"
        claims = {
            f"gives {default[at]}": set(default[at]) == wanted,
            "survives unasked": not survives or is_asked_for or bool(default[at]),
            "IgnoreFoldable": set(costly[at]) == (wanted if survives else set()),
            "Strict misses it": not survives or bool(strict[at]),
            "Strict repeats it": not wanted
            or "auto" in row["code"]
            or strict[at] == default[at],
            "Strict reports a constant": verdict != "no FP64" or not strict[at],
            "unsafe fix": not (is_fixed and row["suffix_changes_value"] == "yes"),
            "second run": second[at] == ([] if is_fixed else default[at]),
            "FP64 is left": not is_fixed or after[at] <= in_float[at],
            "no FP64 went": not (is_fixed and survives) or after[at] < before[at],
        }
        faults += [f"{row['code']} {why}" for why, holds in claims.items() if not holds]
    if faults or not rows:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
