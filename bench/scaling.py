#!/usr/bin/env python3
"""Measures how cuda-tidy's CPU time and peak memory grow with its input.

Each shape of input is generated at one size and at ten times that size. Growth
in proportion to the input gives a ratio of 10 once an empty file's cost is
subtracted. Every file pays that cost, so for files the raw ratio is the one to
read.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import timing

ROOT = Path(__file__).resolve().parent.parent
FACTOR = 10
# A cost within this share of an empty file's cannot be told from it.
TIME_NOISE = 0.1
MEMORY_NOISE = 0.02

HEAD = """\
#include <cstdio>
#define NAME(x) #x
#define SCALE(x) ((x) * 2)
"""

KERNEL = """
#define TILE_@ 16384
__global__ void kernel_@(float *x, double *sum, size_t n) {
  __shared__ float tile[TILE_@];
  tile[threadIdx.x] = SCALE(x[threadIdx.x]) * 0.1;
  x[1] = pow(tile[n], 2);
#if __CUDA_ARCH__ >= 700
  x[2] = __shfl_down(x[2], 1);
#else
  atomicAdd(sum, *sum);
#endif
  __nanosleep(@);
  printf("%s %zu %d\\n", NAME(kernel_@), n, x[3]);
}

void launch_@(float *x, double *sum) {
  dim3 block(64, 32);
  kernel_@<<<1, block>>>(x, sum, 1);
  cudaThreadSynchronize();
#ifdef __CUDA_ARCH__
  x[0] = @;
#endif
}
"""

DEVICE_STATEMENTS = """\
  if (n == @) return;
  float value_@ = x[@] * 0.1;
  auto total_@ = 0.0;
  total_@ += value_@;
  x[@] = total_@;
  x[@] += pow(value_@, 2);
  if (n > 2 * @) atomicAdd(sum, *sum);
#if __CUDA_ARCH__ >= 700
  x[@] = __shfl_down(value_@, 1);
#endif
  printf("%s %zu\\n", NAME(@), n);
"""

HOST_STATEMENTS = """\
  if (!x[@]) return;
  threads = 1025 + @;
  kernel<<<1, threads>>>(x, sum, @);
"""

ACCESSES = """\
  if (i < n && v[i] > @) atomicAdd(&bins[keys[i]], 1);
  s[threadIdx.x] = i < n ? v[i] * @ : 0;
  __syncthreads();
  if (i < n) v[i] += s[255 - threadIdx.x];
  __syncthreads();
"""


def repeat(text: str, count: int) -> str:
    return "".join(text.replace("@", str(i)) for i in range(count))


def many_kernels(count: int) -> list[str]:
    return [HEAD + repeat(KERNEL, count)]


def many_files(count: int) -> list[str]:
    return many_kernels(1) * count


def long_expression(terms: int) -> list[str]:
    total = "\n      + ".join(f"x[{i}] * {i}.1" for i in range(terms))
    return [f"{HEAD}__global__ void kernel(float *x) {{\n  *x = {total};\n}}\n"]


def long_function(count: int) -> list[str]:
    return [
        f"{HEAD}__global__ void kernel(float *x, double *sum, size_t n) {{\n"
        f"{repeat(DEVICE_STATEMENTS, count)}}}\n"
        "void launch(float *x, double *sum) {\n  int threads;\n"
        f"{repeat(HOST_STATEMENTS, count)}}}\n"
    ]


def many_accesses(count: int) -> list[str]:
    return [
        f"{HEAD}__global__ void kernel(float *v, int *bins, char *keys, int n) {{\n"
        "  __shared__ float s[256];\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        f"{repeat(ACCESSES, count)}}}\n"
        "void launch(float *v, int *bins, char *keys, int n) {\n"
        "  kernel<<<(n + 255) / 256, 256>>>(v, bins, keys, n);\n}\n"
    ]


@dataclass(frozen=True)
class Shape:
    sources: Callable[[int], list[str]]
    size: int


SHAPES = {
    "files": Shape(many_files, 2),
    "kernels": Shape(many_kernels, 100),
    "expression": Shape(long_expression, 1000),
    "statements": Shape(long_function, 100),
    "accesses": Shape(many_accesses, 100),
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    findings: int


def run_once(command: list[str], folder: Path) -> Cost:
    cost, errors = timing.measure(timing.Call(command, folder))
    text = cost.output + errors
    (folder / "output.txt").write_text(text, "utf-8")
    if cost.status != 0:
        sys.exit(f"{text[-2000:]}\ncuda-tidy ended with status {cost.status}")
    return Cost(cost.cpu, cost.memory / 2**20, text.count(": warning: "))


def measure(sources: list[str], options: argparse.Namespace, name: str) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)) / name
        folder.mkdir(parents=True, exist_ok=True)
        files = [f"{i}.cu" for i in range(len(sources))]
        for file, source in zip(files, sources, strict=True):
            (folder / file).write_text(source)
        command = [
            str(options.cuda_tidy.resolve()),
            "--no-cache",
            # Or the empty file would take fewer passes than the others.
            "--every-pass",
            "--config={Checks: '-*,cuda-*'}",
            f"--arch={options.arch}",
            *files,
            "--",
            "nvcc",
        ]
        runs = [run_once(command, folder) for _ in range(options.repeat)]
    return min(runs, key=lambda cost: cost.seconds)


def growth(small: float, large: float, empty: float, noise: float) -> list[str]:
    is_clear = small - empty > empty * noise
    net = f"{(large - empty) / (small - empty):.1f}" if is_clear else "-"
    return [f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}", net]


def print_row(name: str, cells: list[str]) -> None:
    print(f"{name:<10}" + "".join(f" {cell:>8}" for cell in cells), flush=True)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cuda-tidy", type=Path, default=ROOT / "build/bin/cuda-tidy", metavar="FILE")
    add("--shape", action="append", choices=SHAPES, help="default: all of them")
    add("--size", type=positive, metavar="N", help="default: each shape's own")
    add("--arch", default="sm_52,sm_86", help="default: %(default)s")
    add("--repeat", type=positive, default=3, help="runs to take the fastest of")
    add("--keep", type=Path, metavar="FOLDER", help="leave inputs and output there")
    options = parser.parse_args()
    if not options.cuda_tidy.is_file():
        parser.error(f"{options.cuda_tidy} does not exist; run scripts/setup")
    return options


def main() -> None:
    options = parse_options()
    empty = measure([HEAD], options, "empty")
    print(f"empty file: {empty.seconds:.2f} CPU s, {empty.mebibytes:.2f} MiB")
    print("'net' is the ratio after subtracting that; '-' if too little is left")
    print_row("", ["", "findings", "", "CPU s", "", "", "", "peak MiB"])
    print_row("shape", ["N", "N", "10 N", *["N", "10 N", "ratio", "net"] * 2])
    for name in options.shape or SHAPES:
        size = options.size or SHAPES[name].size
        small, large = (
            measure(SHAPES[name].sources(n), options, f"{name}-{n}")
            for n in (size, FACTOR * size)
        )
        print_row(
            name,
            [
                *map(str, (size, small.findings, large.findings)),
                *growth(small.seconds, large.seconds, empty.seconds, TIME_NOISE),
                *growth(
                    small.mebibytes, large.mebibytes, empty.mebibytes, MEMORY_NOISE
                ),
            ],
        )


if __name__ == "__main__":
    main()
