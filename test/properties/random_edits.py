"""Edits a small project at random, and compares each answer with the slow one.

The project is a text with slots. An edit fills a few slots anew.
"""

import argparse
import difflib
import json
import random
import subprocess
import sys
from pathlib import Path

# A small library is not worth precompiling.
PADDING = "// padding\n" * 3000
FILES = {
    "lib/tuned.h": "#pragma once\n" + PADDING + "{library}\n{library_body}\n",
    "common.cuh": "#pragma once\n{before}\n#include <tuned.h>\n{macro}\n{helper}\n",
    "a.cu": '{top}\n#include "common.cuh"\n{late}\n{kernel}\n{other}\n{host}\n',
}
SCALE = "__global__ void scale(float *v) {{ {} }}"
TESTS = [
    "#if __CUDA_ARCH__ >= 800",
    "#if __CUDA_ARCH__ == 900",
    "#ifdef __CUDA_ARCH__",
    "#ifndef __CUDA_ARCH__",
    "#if LIBRARY_IS_NEW",
    "#if MINE",
    "#ifdef FLAG",
]
SLOTS = {
    "library": [
        "constexpr int Tile = 64; typedef float real;",
        *(
            f"#if __CUDA_ARCH__ >= {arch}\n#define LIBRARY_IS_NEW 1\n"
            f"constexpr int Tile = {tile}; typedef {real} real;\n"
            "#else\nconstexpr int Tile = 64; typedef float real;\n#endif"
            for arch, tile, real in [(800, 16384, "float"), (900, 64, "double")]
        ),
        "#ifdef WIDE\nconstexpr int Tile = 16384;\n#else\nconstexpr int Tile = 64;\n"
        "#endif\ntypedef float real;",
    ],
    "library_body": [
        f"inline __device__ int lanes() {{\n{test}\nreturn 1;\n#endif\nreturn 2; }}\n"
        "template <class F> void apply(F f) { f(1.0f); }"
        for test in TESTS[:3]
    ],
    "before": [
        "",
        "#define WIDE",
        "struct Early {};",
        "#include <cuda_fp16.h>",
        f"{TESTS[0]}\n#define WIDE\n#endif",
    ],
    "macro": ["", "#define MINE 1", *(f"{t}\n#define MINE 1\n#endif" for t in TESTS)],
    "helper": [
        f"inline __device__ void tell(int arch) {{ {body} }}"
        for body in [
            'printf("%d", arch);',
            "(void)arch;",
            "if (arch >= 900 && threadIdx.x < 3) __syncthreads();",
        ]
    ],
    "top": ["", "// a comment", "#define FLAG", "#include <cstdint>"],
    "late": ["", "#include <array>", "int early;\n#include <array>"],
    "kernel": [
        SCALE.format(body)
        for body in [
            "*v = *v * 0.1 + lanes();",
            "*v = real(*v) * 0.1;",
            "__shared__ float s[Tile]; s[threadIdx.x] = *v; *v = s[threadIdx.x];",
            "\n#ifdef __CUDA_ARCH__\ntell(__CUDA_ARCH__);\n#endif\n*v = *v * 0.1;",
            "*v = __reduce_add_sync(~0u, 1);",
            f"\n{TESTS[0]}\n*v = __reduce_add_sync(~0u, 1) * 0.1;\n#endif\n",
            *(f"\n{test}\n*v = *v * 0.1;\n#endif\n" for test in TESTS),
        ]
    ],
    "other": [
        "",
        *(
            f"{test}\n__device__ float half_of(float x) {{ return x / 2.1; }}\n#endif"
            for test in TESTS
        ),
        "__device__ void broken() {\n#if __CUDA_ARCH__ == 900\nmisspelt();\n#endif\n}",
    ],
    "host": [
        "",
        "void run(float *v) { scale<<<1, 2048>>>(v); }",
        "void run() {\n#ifndef __CUDA_ARCH__\ncudaThreadSynchronize();\n#endif\n}",
        "__host__ __device__ int both(size_t n) {\n#ifndef __CUDA_ARCH__\nthrow n;\n"
        '#endif\nreturn printf("%zu", n); }\n__global__ void k() { both(1); }',
        "void run(float *v) { apply([=](auto) { cudaMemset(v, 0, 4); }); }",
        "void run(float *v) {\n#ifndef __CUDA_ARCH__\ncudaMemset(v, 0, 4);\n#endif\n}",
    ],
    "flags": ["", "-DFLAG", "-DWIDE", "-use_fast_math"],
    "targets": ["sm_75,sm_86,sm_90", "sm_75,sm_80", "sm_86,sm_89,sm_90"],
}


def answer(cuda_tidy: str, chosen: dict[str, str], *options: str) -> list[str]:
    flags = ["nvcc", "-isystem", "lib", *chosen["flags"].split()]
    words = [cuda_tidy, "--config={}", f"--arch={chosen['targets']}", *options]
    run = subprocess.run(
        [*words, "--output-format=json", "a.cu", "--", *flags],
        capture_output=True,
        text=True,
    )
    return json.dumps([run.returncode, json.loads(run.stdout)], indent=1).splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cuda_tidy")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--steps", type=int, required=True)
    given = parser.parse_args()
    dice = random.Random(given.seed)
    chosen = {slot: dice.choice(texts) for slot, texts in SLOTS.items()}
    Path("lib").mkdir(exist_ok=True)
    differences = 0
    for step in range(given.steps):
        for slot in ["kernel", *dice.sample(list(SLOTS), 3)]:
            chosen[slot] = dice.choice(SLOTS[slot])
        for name, text in FILES.items():
            Path(name).write_text(text.format(**chosen))
        quick = answer(given.cuda_tidy, chosen, "--cache-dir=cache")
        slow = answer(given.cuda_tidy, chosen, "--no-cache", "--every-pass")
        if quick != slow:
            differences += 1
            print(f"seed {given.seed}, step {step}: {chosen}")
            print(*difflib.unified_diff(slow, quick, lineterm=""), sep="\n")
    print(f"{given.steps} edits, {differences} differences")
    return differences > 0


if __name__ == "__main__":
    sys.exit(main())
