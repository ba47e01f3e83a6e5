"""Checks cuda-double-literal against measured expressions; see fp64-rows.test.

usage: check_rows.py ROWS FOLDER NVCC TIDY... -- FLAGS...
"""

import csv
import re
import subprocess
import sys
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


def write_kernels(file: Path, bodies: list[str]) -> Path:
    kernels = [
        f'extern "C" __global__ void row{index}({PARAMETERS}) {{ {body} }}\n'
        for index, body in enumerate(bodies)
    ]
    file.write_text(PRELUDE + "".join(kernels))
    return file


def verdicts(tidy: list[str], file: Path, foldable: bool, *more: str) -> dict[int, str]:
    """Maps each reported row to 'fix' or 'no fix'."""
    options = f"{{cuda-double-literal.IgnoreFoldable: {str(foldable).lower()}}}"
    config = f"--config={{Checks: '-*,cuda-double-literal', CheckOptions: {options}}}"
    split = tidy.index("--")
    command = [*tidy[:split], config, *more, str(file), *tidy[split:]]
    output = subprocess.check_output(command, text=True)
    found = {}
    for line, kind in re.findall(r":(\d+):\d+: (warning|note: no automatic)", output):
        found[int(line) - FIRST_LINE] = "fix" if kind == "warning" else "no fix"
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
    code = re.sub(r"M_PI|KD|KH", "KF", code)
    return re.sub(r"(0x[\d.]+p\d|\d+e-?\d+|\d+\.\d*)[fL]?", r"\1f", code)


def main() -> None:
    table, folder, nvcc, *tidy = sys.argv[1:]
    with open(table) as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    work = Path(folder)
    work.mkdir(parents=True, exist_ok=True)
    file = write_kernels(work / "rows.cu", [row["code"] for row in rows])
    floats = [all_float(r["code"]) if r["verdict"] == "fix" else "" for r in rows]

    before = fp64_counts(nvcc, file)
    costly = verdicts(tidy, file, True)
    default = verdicts(tidy, file, False, "--fix")
    second = verdicts(tidy, file, False)
    after = fp64_counts(nvcc, file)
    in_float = fp64_counts(nvcc, write_kernels(work / "floats.cu", floats))

    faults = []
    for at, row in enumerate(rows):
        verdict, survives = row["verdict"], row["fp64_survives"] == "yes"
        is_fixed = default.get(at) == "fix"
        claims = {
            f"verdict is {default.get(at)}": default.get(at, "silent") == verdict,
            "IgnoreFoldable": (at in costly) == (verdict != "silent" and survives),
            "unsafe fix": not (is_fixed and row["suffix_changes_value"] == "yes"),
            "second run": second.get(at) == (None if is_fixed else default.get(at)),
            "FP64 is left": not is_fixed or after[at] <= in_float[at],
            "no FP64 went": not (is_fixed and survives) or after[at] < before[at],
        }
        faults += [f"{row['code']} {why}" for why, holds in claims.items() if not holds]
    if faults or not rows:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
