"""Writes a call of each function that a toolkit declares without any #include.

The declarations come from nvcc's preprocessor. Each call is one line, and also
asserts the type of its result. The lines that nvcc rejects are left out.

Usage: toolkit-calls.py NVCC TARGET OUTPUT
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PREAMBLE = """#include <tuple>
#include <type_traits>
template <int I, class F> struct Parameter;
template <int I, class... P> struct Parameter<I, void(P...)> {
  using type = std::tuple_element_t<I, std::tuple<P...>>;
};
template <int I, class F> __host__ __device__ typename Parameter<I, F>::type arg();
using T = float;
"""
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)")
SPECIFIER = re.compile(r'\b(extern|static|inline|__inline__|constexpr)\b|""')
FUNCTION = re.compile(
    r"(?P<template>template ?< ?\w+ T ?> ?)?(?P<result>[\w:<> *]+?) ?"
    r"\b(?P<name>\w+) ?\((?P<parameters>[^()]*)\)( ?(noexcept|throw)[ ()\w]*)?"
)
# What the toolkit's own inline functions and a launch are made of.
INTERNAL = re.compile(
    r"__\w+_impl|__internal_\w+|__u128Atomic\w+|__cudaPushCallConfiguration"
)


def declarations(text: str) -> Iterator[str]:
    """Those of the global namespace, without their bodies."""
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    text = re.sub(r'"(?:[^"\\\n]|\\.)*"', '""', text)
    depth = start = 0
    for mark in re.finditer(r'extern\s*""\s*\{|[{};]', text):
        if depth == 0:
            yield text[start : mark.start()]
        if mark[0] == "{" or (depth > 0 and mark[0].endswith("{")):
            depth += 1
        elif mark[0] == "}":
            depth = max(depth - 1, 0)
        start = mark.end()


def calls(declaration: str) -> Iterator[str]:
    spaces = re.findall(r"__attribute__\(\((host|device)\)\)", declaration)
    bare = " ".join(SPECIFIER.sub(" ", ATTRIBUTE.sub(" ", declaration)).split())
    function = FUNCTION.fullmatch(bare)
    if "device" not in spaces or not function or INTERNAL.fullmatch(function["name"]):
        return
    listed = re.sub(r"=[^,]*|, ?\.\.\.", "", function["parameters"]).strip()
    count = 0 if listed in ("", "void") else listed.count(",") + 1
    arguments = ", ".join(f"arg<{i}, F>()" for i in range(count))
    call = f"{function['name']}{'<T>' if function['template'] else ''}({arguments})"
    for space in sorted(set(spaces)):
        yield (
            f"__{space}__ void call() {{ using F = void({listed}); {call}; "
            f"static_assert(std::is_same_v<decltype({call}), {function['result']}>); }}"
        )


def main() -> None:
    nvcc, output = [sys.argv[1], f"-arch={sys.argv[2]}", "-w"], Path(sys.argv[3])
    output.write_text("")
    text = subprocess.check_output([*nvcc, "-E", output], text=True)
    unique = dict.fromkeys(c for d in declarations(text) for c in calls(d))
    lines = PREAMBLE.splitlines()
    lines += [f"namespace n{i} {{ {call} }}" for i, call in enumerate(unique)]
    command = [*nvcc, "-c", "-Xcudafe", "--error_limit=9999", "-o", f"{output}.o"]
    name = re.escape(output.name)
    place = re.compile(rf"{name}(?:\((\d+)\)|:(\d+):\d+): error|(\d+) of \S*{name}")
    while True:
        output.write_text("\n".join(lines) + "\n")
        run = subprocess.run([*command, output], capture_output=True, text=True)
        if run.returncode == 0:
            break
        errors = ["".join(groups) for groups in place.findall(run.stderr)]
        if not errors:
            sys.exit(run.stderr)
        for number in errors:
            lines[int(number) - 1] = ""
    accepted = sum(line.startswith("namespace") for line in lines)
    print(f"nvcc accepts {accepted} of {len(unique)} calls")


if __name__ == "__main__":
    main()
