"""Runs random expressions on the host before and after the double fixes.

usage: differential.py FOLDER SEED CXX CUDA_TIDY [ARGUMENTS...]

A fixed expression must keep all but its last digits for every input tried. A
written sum may still cancel by chance, so such inputs are excused, but only
while they are few.
"""

import random
import subprocess
import sys
from pathlib import Path

EXPRESSIONS = 1500
CONSTANTS = [
    "0.1",
    "0.3",
    "0.5",
    "1.0",
    "1.0",
    "2.0",
    "4.0",
    "255.0",
    "1e-6",
    "6.674e-11",
    "1e12",
]
LEAVES = ["x", "x", "y", "y", "z", "n", "(x * y)", "cosf(x)", "fabsf(z)"]
FUNCTIONS = [
    "sqrt",
    "exp",
    "log",
    "log1p",
    "expm1",
    "sin",
    "cos",
    "tan",
    "tanh",
    "atan",
    "acos",
    "erf",
    "fabs",
    "cbrt",
]
PAIRS = ["pow", "fmax", "fmin", "hypot", "atan2", "fmod"]

HARNESS = r"""
#include <math.h>
#include <random>
#include <stdio.h>
#define __host__
#define __device__
static bool cancelled;
template <class A, class B> auto plus(A a, B b) {
  cancelled |= fabs(double(a) + b) < fmax(fabs(double(a)), fabs(double(b))) / 2;
  return a + b;
}
namespace before {
#include "before.cu"
}
namespace after {
#include "after.cu"
}
namespace watched {
#include "watched.cu"
}
using Function = float (*)(float, float, float, int);
struct Case { const char *text; Function before, after, watched; };
const Case cases[] = {
#include "cases.inc"
};

int main() {
  std::mt19937 random(1);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * (random() / 4294967296.0);
  };
  // Anywhere, of middling size, next to 1, and next to the operand before.
  const auto draw = [&](float last) -> float {
    const double sign = random() % 4 ? 1 : -1, gap = pow(10, uniform(-7, -1));
    switch (random() % 5) {
    case 0: return sign * pow(10, uniform(-31, 31));
    case 1: return sign * pow(10, uniform(-8, 8));
    case 2: return sign * uniform(0, 20);
    case 3: return sign * (random() % 2 ? 1 + gap : 1 - gap);
    default: return sign * last * (1 + gap);
    }
  };
  int wrong = 0;
  for (const Case &c : cases) {
    const int tries = 4000;
    int excused = 0, failed = 0;
    for (int i = 0; i < tries && !failed; ++i) {
      const float x = draw(1), y = draw(x), z = draw(y);
      const int n = int(random()) >> random() % 32;
      const float was = c.before(x, y, z, n), is = c.after(x, y, z, n);
      if (!(fabs(was) >= 1e-31 && fabs(was) <= 1e31) || fabs(x * y) > 1e31 ||
          fabs(double(x) * y) < 1e-31 || fabs(is - was) <= 512 * 0x1p-24 * fabs(was))
        continue;
      cancelled = false;
      c.watched(x, y, z, n);
      failed = !cancelled || ++excused > tries / 20;
      if (failed)
        printf("%s at x=%.9g y=%.9g z=%.9g n=%d: %.9g became %.9g\n",
               c.text, x, y, z, n, was, is);
    }
    wrong += failed;
  }
  printf("%zu fixed, %d wrong\n", sizeof cases / sizeof *cases, wrong);
}
"""


def expression(rng: random.Random, depth: int) -> tuple[str, ...]:
    """Returns the text, and the same with every sum watched."""
    if depth == 0 or rng.random() < 0.15:
        return (rng.choice(CONSTANTS if rng.random() < 0.45 else LEAVES),) * 2
    kind = rng.random()
    left, right = expression(rng, depth - 1), expression(rng, depth - 1)
    if kind < 0.25:
        name = rng.choice(FUNCTIONS)
        return tuple(f"{name}({a})" for a in left)
    if kind < 0.35:
        name = rng.choice(PAIRS)
        return tuple(f"{name}({a}, {b})" for a, b in zip(left, right, strict=True))
    operator = rng.choice("++-***//")
    if operator == "/" and right[0] == "n":
        operator = "*"
    plain, watched = (f"({a} {operator} {b})" for a, b in zip(left, right, strict=True))
    return plain, f"plus({left[1]}, {right[1]})" if operator == "+" else watched


def source(texts: tuple[str, ...]) -> str:
    return "".join(
        f"__host__ __device__ inline float f{i}(float x, float y, float z, int n)"
        f" {{ return {text}; }}\n"
        for i, text in enumerate(texts)
    )


def main() -> None:
    folder, seed, cxx, *tidy = sys.argv[1:]
    rng = random.Random(int(seed))
    pairs = [expression(rng, rng.choice([1, 2, 2, 3, 3])) for _ in range(EXPRESSIONS)]
    # Integers alone may divide by 0.
    plain, watched = zip(
        *(pair for pair in dict.fromkeys(pairs) if "/ (n" not in pair[0]), strict=True
    )
    here = Path(folder)
    here.mkdir(parents=True, exist_ok=True)
    for name, texts in [("before", plain), ("after", plain), ("watched", watched)]:
        (here / f"{name}.cu").write_text(source(texts))
    subprocess.run(
        [*tidy, "--fix", "after.cu", "--", "nvcc"],
        cwd=here,
        check=True,
        stdout=subprocess.DEVNULL,
    )
    lines = zip(
        source(plain).splitlines(),
        (here / "after.cu").read_text().splitlines(),
        strict=True,
    )
    (here / "cases.inc").write_text(
        "".join(
            f'{{"{plain[i]}", before::f{i}, after::f{i}, watched::f{i}}},\n'
            for i, (old, new) in enumerate(lines)
            if old != new
        )
    )
    (here / "compare.cpp").write_text(HARNESS)
    flags = ["-std=c++17", "-w", "-fwrapv", "-ffp-contract=off"]
    subprocess.run([cxx, *flags, "compare.cpp", "-o", "compare"], cwd=here, check=True)
    subprocess.run([here / "compare"], check=True)


main()
