#!/usr/bin/env python3
"""Measures cuda-clangd's time from an edit to its findings."""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test" / "clangd"))

from lsp import Document, Server  # noqa: E402

SMALL_KERNEL = """\
#include <cstdio>
#include <cuda_runtime.h>

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

void run(int n, const float *x, float *y) {
  saxpy<<<(n + 255) / 256, 256>>>(n, 2, x, y);
  printf("%s\\n", cudaGetErrorString(cudaGetLastError()));
}
"""


def write_small_project(folder: Path) -> Path:
    command = "nvcc -gencode arch=compute_80,code=sm_80 -c saxpy.cu"
    entry = {"directory": str(folder), "file": "saxpy.cu", "command": command}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    (folder / "saxpy.cu").write_text(SMALL_KERNEL)
    return folder / "saxpy.cu"


def time_edit(document: Document, original: str, number: int) -> float:
    """Appends a new fault, and waits until it is reported."""
    fault = f"\n__device__ float edit{number}(float x) {{ return x * 0.1; }}\n"
    line = original.count("\n") + 1
    start = time.perf_counter()
    document.change(original + fault)
    shown = document.diagnostics()
    seconds = time.perf_counter() - start
    if not any(
        d.get("code") == "cuda-double-literal" and d["range"]["start"]["line"] == line
        for d in shown
    ):
        sys.exit(f"editor.py: the fault was not reported; got {shown}")
    return seconds


def cpu_seconds(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/stat").read_text()
    user, system = status.rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(server: Server, file: Path, edits: int) -> None:
    start = time.perf_counter()
    document = Document(server, file)
    document.diagnostics()
    print(f"{file.name}: opened in {time.perf_counter() - start:.2f} s")
    original = document.text
    cpu_before = cpu_seconds(server)
    times = [1000 * time_edit(document, original, n) for n in range(edits)]
    print(
        f"{edits} edits: median {statistics.median(times):.0f} ms,",
        f"best {min(times):.0f} ms, worst {max(times):.0f} ms;",
        f"{1000 * (cpu_seconds(server) - cpu_before) / edits:.0f} ms of CPU each",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", nargs="?", type=Path, help="a CUDA file; a small kernel by default"
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--edits", type=int, default=30)
    given = parser.parse_args()
    program = given.build.resolve() / "bin" / "cuda-clangd"
    for needed in (program, given.file):
        if needed and not needed.is_file():
            parser.error(f"{needed} does not exist")
    if given.edits < 1:
        parser.error("--edits must be at least 1")

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        file = (given.file or write_small_project(Path(folder))).resolve()
        # Clangd's index of the standard library would compete with the first edits.
        settings = Path(folder, "clangd", "config.yaml")
        settings.parent.mkdir()
        settings.write_text("Index: {StandardLibrary: No}")
        os.environ["XDG_CONFIG_HOME"] = folder
        server = Server([program, "--background-index=false"], file.parent, log)
        measure(server, file, given.edits)
        return server.close()


if __name__ == "__main__":
    sys.exit(main())
