"""Writes a very long or very deep CUDA file, with faults at the end."""

import argparse
from collections.abc import Callable

TERMS, DEPTH, CASES, LINES = 10_000, 500, 4_000, 50_000

KERNEL = "__global__ void kernel(float *x, const int *at, int n)"
HOST = "void host(float *x, const int *at, int n)"
SHARED = "__shared__ float tile[64];\nconst int t = threadIdx.x;\n"
BARRIER = "if (threadIdx.x < 16) __syncthreads();\n"
RACE = "tile[t] = x[t];\nx[t] = tile[63 - t];\n"
ALLOCATE = "float *dev;\nif (cudaMalloc(&dev, 64)) return;\n"
FREE = "free(dev);\n"


def repeat(text: str, count: int) -> str:
    return "".join(text.replace("@", str(i)) for i in range(count))


def lines_of(text: str) -> str:
    return repeat(text, LINES // text.count("\n"))


def kernel(body: str, end: str = "") -> str:
    return f"{KERNEL} {{\n{SHARED}{body}{BARRIER}{RACE}{end}}}\n"


def host(body: str, end: str = "") -> str:
    return f"{HOST} {{\n{ALLOCATE}{body}{FREE}{end}}}\n"


def float_sum() -> str:
    return "*x = *x" + repeat("\n + x[@] * 0.1", TERMS) + ";\n"


def index_sum() -> str:
    return "x[0" + repeat("\n + n * at[@]", TERMS) + "] = 0;\n"


def conjunction() -> str:
    return "if (*x > 0.1" + repeat("\n && at[@]", TERMS) + ") *x = 0;\n"


def nested(opening: str) -> tuple[str, str]:
    return repeat(opening, DEPTH), "}\n" * DEPTH


def recursion() -> str:
    return (
        "__device__ void odd(int n);\n"
        "__device__ void even(int n) { if (n) odd(n - 1); __syncthreads(); }\n"
        "__device__ void odd(int n) { if (n) even(n - 1); }\n"
        "__device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
        + kernel("even(fib(n));\n")
        + "float *ping(float *p, int n);\n"
        "float *pong(float *p, int n) { return n ? ping(p + 1, n - 1) : p; }\n"
        "float *ping(float *p, int n) { return n ? pong(ping(p, n / 2), n - 1) : p; }\n"
        + host("ping(x, n);\n")
    )


def call_tree() -> str:
    """Inlined whole, it would make 2 ** DEPTH calls."""
    calls = "".join(
        f"__host__ __device__ void f{i + 1}(float *x) {{ f{i}(x); f{i}(x + 1); }}\n"
        for i in range(DEPTH)
    )
    top = f"f{DEPTH}(x);\n"
    leaf = "__host__ __device__ void f0(float *x) { *x = 0; }\n"
    return leaf + calls + kernel(top) + host(top)


def call_chain() -> str:
    calls = "".join(f"__device__ void f{i + 1}() {{ f{i}(); }}\n" for i in range(TERMS))
    return "__device__ void f0() {}\n" + calls + kernel(f"f{TERMS}();\n")


def variable_chain() -> str:
    count = LINES // 2
    chain = "".join(f"int v{i + 1} = v{i} + 1;\n" for i in range(count))
    return host(f"int v0 = n;\n{chain}if (cudaMemset(dev, 0, v{count})) return;\n")


def switch() -> str:
    return "switch (n) {\n" + repeat("case @: break;\n", CASES) + "}\n"


def many_values() -> str:
    """Each loop gives a value of its own to every variable that changes in it."""
    opening, closing = nested(LOOP)
    variables = repeat("int v@ = n;\n", DEPTH)
    return kernel(variables + opening + repeat("++v@;\n", DEPTH), closing)


def long_callee() -> str:
    callee = f"__device__ void callee(float *x) {{\n{float_sum()}}}\n"
    return callee + kernel("callee(x);\n")


IF = "if (n > @) {\n"
LOOP = "for (int i@ = 0; i@ < n; ++i@) {\n"
DEVICE_LINES = """\
float v@ = x[t + @];
if (n > @) tile[t] = v@;
__syncthreads();
x[t] += tile[63 - t];
__syncthreads();
"""
HOST_LINES = """\
float *p@;
if (cudaMalloc(&p@, 4 * n)) return;
if (cudaMemcpyAsync(p@, x, 4 * n, cudaMemcpyHostToDevice)) return;
kernel<<<1, 64>>>(p@, at, n);
if (cudaGetLastError() || cudaFree(p@)) return;
"""
LAUNCH = "kernel<<<1, 64>>>(dev, at, n);\nif (cudaGetLastError()) return;\n"

SHAPES: dict[str, Callable[[], str]] = {
    "float-sum": lambda: kernel(float_sum()) + host(float_sum()),
    "index-sum": lambda: kernel(index_sum()) + host(index_sum()),
    "conjunction": lambda: kernel(conjunction()) + host(conjunction()),
    "nested-ifs": lambda: kernel(*nested(IF)) + host(*nested(IF)),
    "nested-loops": lambda: kernel(*nested(LOOP)) + host(*nested(LOOP)),
    "switch": lambda: kernel(switch()) + host(switch()),
    "recursion": recursion,
    "call-tree": call_tree,
    "call-chain": call_chain,
    "variable-chain": variable_chain,
    "many-values": many_values,
    "long-callee": long_callee,
    "long-kernel": lambda: kernel(lines_of(DEVICE_LINES)),
    "long-host": lambda: kernel("") + host(lines_of(HOST_LINES)),
    "many-kernels": lambda: lines_of(
        (kernel("") + host(LAUNCH))
        .replace("kernel", "kernel@")
        .replace("host", "host@")
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    print(SHAPES[parser.parse_args().shape](), end="")


if __name__ == "__main__":
    main()
