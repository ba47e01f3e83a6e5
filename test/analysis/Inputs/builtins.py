"""Compares the table of built-in functions with what nvcc's headers declare."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HEADERS = [
    "cooperative_groups.h",
    "cooperative_groups/memcpy_async.h",
    "curand_kernel.h",
    "mma.h",
    "pthread.h",
    "cuda_awbarrier_primitives.h",
    "cuda_pipeline_primitives.h",
    "cuda/pipeline",
    "semaphore.h",
    "barrier",
    "future",
    "latch",
    "semaphore",
    "shared_mutex",
]
# The toolkit's own helpers, and two that only compute a number.
INTERNAL = r"__nv.*|.*_impl|__match\d+_.*|__mbarrier_(maximum|token_pending)_count"

table, nvcc = sys.argv[1:]


def is_built_in(name: str) -> bool:
    """Whether nvcc knows a function that no header declares."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "call.cu")
        source.write_text(f"__global__ void k() {{ {name}(); }}\n")
        call = subprocess.run(
            [nvcc, "-ptx", "-arch=sm_90", source],
            capture_output=True,
            check=False,
            cwd=folder,
            text=True,
        )
    return f'identifier "{name}" is undefined' not in call.stderr


text = subprocess.run(
    [nvcc, "-E", "-std=c++20", "-arch=sm_90", "-x", "cu", "/dev/null"]
    + [f"--pre-include={header}" for header in HEADERS],
    capture_output=True,
    check=True,
    text=True,
).stdout
declared = set(re.findall(r"(\w+)\s*\(", text))
rows = " ".join(re.findall(r'"([^"]*)"', Path(table).read_text())).split()
# Clang declares `__nvvm_*` itself, and sm_90 has no shuffle without a mask.
declared |= {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"}
names = {row.split("::")[-1] for row in rows if not row.startswith("__nvvm_")}
waits = re.compile(r"__\w*_sync|__sync(threads|warp)\w*|__(m|cluster_)barrier_\w+")
public = set(re.findall(r"__attribute__\(\(device\)\)[^;{}]*?\b(__\w+)\(", text))
declared |= {name for name in names - declared if is_built_in(name)}
faults = [f"{name} is not declared" for name in sorted(names - declared)] + [
    f"{name} has no row"
    for name in sorted(public - names)
    if waits.fullmatch(name) and not re.fullmatch(INTERNAL, name)
]
print(*faults, f"{len(names)} functions", sep="\n")
sys.exit(bool(faults))
