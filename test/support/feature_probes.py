"""A use of each row of Features.def, and whether a real nvcc accepts it."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import toolkits

# A name and a type.
Row = tuple[str, str]

HEADERS = ["cooperative_groups.h", "cuda_bf16.h", "cuda_fp16.h", "mma.h"]

# The first pattern that matches a function's whole name gives its arguments.
ARGUMENTS = {
    r"__match_all_sync": "~0u, p[1], (int *)p",
    r"__shfl.*_sync|__funnelshift.*|__dp.*": "p[0], p[1], p[2]",
    r".*_sync|__shfl.*": "p[0], p[1]",
    r"__syncthreads.*|__nanosleep|__all|__any|__ballot": "p[0]",
    r"__ld.*|__is.*|__cluster_query.*": "p",
    r"__st.*|__cluster_map.*": "p, p[1]",
    r"__ffma2.*": "float2(), float2(), float2()",
    r"__f(add|mul)2.*": "float2(), float2()",
    r"__hfma.*|__hcmadd": "p[0], p[1], p[2]",
    r"h.*|__h(abs|neg|is).*|__(low|high|bfloat).*": "p[0]",
    r"__h.*|make_.*": "p[0], p[1]",
    r".*": "",
}
FRAGMENTS = {
    "": "matrix_a, 16, 16, 16, __half, W::row_major",
    "int": "accumulator, 16, 16, 16, int",
    "s4": "matrix_a, 8, 8, 32, W::experimental::precision::s4, W::row_major",
    "u4": "matrix_a, 8, 8, 32, W::experimental::precision::u4, W::row_major",
    "b1": "matrix_a, 8, 8, 128, W::experimental::precision::b1, W::row_major",
    "tf32": "matrix_a, 16, 16, 8, W::precision::tf32, W::row_major",
    "double": "matrix_a, 8, 8, 4, double, W::row_major",
}
HEADS = {
    "__grid_constant__": "{}(const __grid_constant__ int n)",
    "__cluster_dims__": "__cluster_dims__(2, 1, 1) {}()",
    "__launch_bounds__": "__launch_bounds__(256, 1, 2) {}()",
}


def look_up(patterns: dict[str, str], name: str) -> str:
    for pattern, text in patterns.items():
        if match := re.fullmatch(pattern, name):
            return match.expand(text)
    sys.exit(f"{__file__} has no probe for {name}")


def kernel(index: int, row: Row) -> str:
    name, type_name = row
    if name in HEADS:
        return f"__global__ void {HEADS[name].format(f'probe{index}')} {{}}"
    if name == "wmma":
        shape = f"matrix_a, 16, 16, 16, {type_name}, W::row_major"
        body = f"W::fragment<W::{FRAGMENTS.get(type_name, shape)}> f"
        body, type_name = body.replace("W::", "nvcuda::wmma::"), ""
    elif name.endswith("cluster_group"):
        body = f"p[0] = sizeof({name})"
    elif name.startswith("operator"):
        body = f"p[0] {name.removeprefix('operator')} p[1]"
    else:
        body = f"{name}({look_up(ARGUMENTS, name)})"
    return f"__global__ void probe{index}({type_name or 'unsigned'} *p) {{ {body}; }}"


def run_nvcc(
    kit: toolkits.Toolkit, name: str, text: str, *flags: str
) -> tuple[str, str]:
    """What nvcc says of the file, and its output, if it gets that far."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, name), Path(folder, "output")
        source.write_text(text)
        result = subprocess.run(
            [kit.nvcc, "-w", *flags, source, "-o", output],
            capture_output=True,
            text=True,
        )
        made = output.read_text("latin-1") if output.exists() else ""
        return result.stderr, made


def refused_by_ptxas(kit: toolkits.Toolkit, target: str, ptx: str) -> set[int]:
    """The numbers of the probes that hold an error."""
    errors, made = run_nvcc(kit, "probe.ptx", ptx, "-cubin", f"-arch={target}")
    numbers = re.findall(r"line (\d+); error", errors)
    if not made and (not numbers or "syntax error" in errors):
        sys.exit(f"ptxas failed for {target}, at no probe:\n{errors}")
    lines = ptx.splitlines()
    before = ("\n".join(lines[: int(number)]) for number in set(numbers))
    return {int(re.findall(r"\.entry \w*probe(\d+)", text)[-1]) for text in before}


def accepted_features(kit: toolkits.Toolkit, target: str, rows: list[Row]) -> set[Row]:
    flags = ["-ptx", f"-arch={target}", "-Xcudafe=--error_limit=10000"]
    flags += [f"--pre-include={header}" for header in HEADERS]
    probes = dict(enumerate(rows, 1))
    while True:
        lines = (kernel(n, row) if n in probes else "" for n, row in enumerate(rows, 1))
        errors, ptx = run_nvcc(kit, "probe.cu", "\n".join(lines), *flags)
        if ptx:
            refused = refused_by_ptxas(kit, target, ptx)
            return {row for n, row in probes.items() if n not in refused}
        refused = set(map(int, re.findall(r"probe\.cu\((\d+)\): error", errors)))
        if not refused:
            sys.exit(f"nvcc failed for {target}, at no probe:\n{errors}")
        probes = {n: row for n, row in probes.items() if n not in refused}


def fits(kit: toolkits.Toolkit, target: str, shared: int, parameters: int) -> bool:
    source = f"""
        struct Parameters {{ char bytes[{parameters}]; }};
        __global__ void probe(Parameters p) {{
          __shared__ volatile char bytes[{shared}];
          bytes[threadIdx.x] = bytes[blockIdx.x] + p.bytes[0];
        }}"""
    return bool(run_nvcc(kit, "probe.cu", source, "-cubin", f"-arch={target}")[1])
