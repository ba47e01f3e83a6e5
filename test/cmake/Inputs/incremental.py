"""incremental.py GENERATOR PREFIX NVCC: edits the project in the current folder,
and checks which files each following build lints."""

import re
import subprocess
import sys
from pathlib import Path

generator, prefix, nvcc = sys.argv[1:]
EVERY_FILE = {"lib/kernel.cu", "lib/other.cu", "main.cpp", "others"}


def run(*command: str, fails: bool = False) -> str:
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    print("$", *command, "\n" + result.stdout)
    assert bool(result.returncode) == fails, result.returncode
    return result.stdout


def lints(expected: set[str], fails: bool = False) -> str:
    output = run("cmake", "--build", "build", "--target", "lint", fails=fails)
    linted = re.findall(r"Linting (.*)", output)
    assert {"others" if "any other" in f else f for f in linted} == expected, linted
    return output


def replace(name: str, old: str, new: str) -> None:
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


run(
    *("cmake", "-B", "build", "-G", generator),
    *(f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CUDA_COMPILER={nvcc}"),
)
assert "Building CUDA" not in lints(EVERY_FILE)
lints(set())
run("cmake", "build")
lints(set())

print("== a source")
replace("lib/other.cu", "other", "another")
lints({"lib/other.cu"})

print("== a header, with a finding that stays until it is fixed")
replace("lib/the headers/tenth.cuh", "0.1f", "0.1")
for _ in range(2):
    assert "tenth.cuh:1:53: error: double literal" in lints({"lib/kernel.cu"}, True)
replace("lib/the headers/tenth.cuh", "0.1", "0.1f")
lints({"lib/kernel.cu"})

print("== the flags of one file")
replace("lib/CMakeLists.txt", "SCALE=2.1f", "SCALE=2.1")
for _ in range(2):
    assert "other.cu:1:" in lints({"lib/other.cu"}, fails=True)
replace("lib/CMakeLists.txt", "SCALE=2.1", "SCALE=2.1f")
lints({"lib/other.cu"})

print("== an include folder, which Make keeps in a response file")
replace("lib/CMakeLists.txt", '"the headers"', '"the headers" .')
lints({"lib/kernel.cu", "lib/other.cu"})

print("== a new .clang-tidy, then a change to it")
Path("lib/.clang-tidy").write_text("Checks: -*,cuda-*\n")
lints({"lib/kernel.cu", "lib/other.cu"})
replace("lib/.clang-tidy", "cuda-*", "cuda-double-*")
lints({"lib/kernel.cu", "lib/other.cu"})

print("== a header that is deleted")
replace("lib/kernel.cu", "#include <unused.h>", "")
Path("lib/the headers/unused.h").unlink()
lints({"lib/kernel.cu"})
lints(set())

print("== the options")
replace("CMakeLists.txt", "--timeout=500", "--timeout=400")
lints(EVERY_FILE)

print("== after cleaning")
run("cmake", "--build", "build", "--target", "clean")
lints(EVERY_FILE)

print("== not part of the build")
replace("lib/the headers/tenth.cuh", "0.1f", "0.1")
assert "Linting" not in run("cmake", "--build", "build")
