"""Compares how cuda-tidy reads each option of `nvcc --help` with nvcc itself.

Usage: nvcc-options.py CUDA_TIDY NVCC, in an empty folder
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

TIDY, NVCC = sys.argv[1:]
OPTION = re.compile(r"^(--\S+) *(.*?) *\((-\S+)\) *$", re.MULTILINE)
# The help does not show that this one takes a file.
VALUES = {"--dependency-output": "<file>"}
# Their values are flags, macros, targets or files to read.
READ_THEIR_VALUE = {
    *("--compiler-options", "--options-file", "--gpu-architecture"),
    *("--include-path", "--system-include", "--pre-include"),
    *("--optimize", "--ftemplate-depth"),
}
# A command with one of these compiles nothing, and is passed over.
NO_COMPILATION = {"--generate-dependencies", "--generate-nonsystem-dependencies"}
COMBINED = [["-dlto", "-rdc=false"], ["-rdc=true", "-rdc=false"], ["-G", "-dopt=on"]]


def dialect(words: list[str]) -> set[str]:
    """The flags that define a macro or choose the language."""
    return {
        word.removesuffix("=1")
        for word in words
        if re.match(r"-D(__|CUDA)|-std=|-fno-exceptions", word)
    }


def nvcc_dialect(flags: list[str]) -> set[str] | None:
    line = [NVCC, "--dryrun", "-c", "k.cu", *flags]
    run = subprocess.run(line, capture_output=True, text=True)
    steps = [step for step in run.stderr.splitlines() if " -E " in step]
    # Nvcc ignores a standard that is too new for the host's compiler.
    if run.returncode != 0 or not steps or "will be ignored" in run.stderr:
        return None
    return dialect(shlex.split(steps[-1]))


def translate(cases: list[list[str]]) -> list[list[str]]:
    entries = []
    for number, flags in enumerate(cases):
        file = Path(f"{number}.cu").resolve()
        file.touch()
        line = [NVCC, *flags, "-c", str(file)]
        entries.append({"directory": ".", "file": str(file), "arguments": line})
    Path("compile_commands.json").write_text(json.dumps(entries))
    line = [TIDY, "-p", ".", "--emit-compile-commands=out"]
    run = subprocess.run(line, capture_output=True, text=True)
    if run.returncode != 0 or "warning" in run.stderr:
        sys.exit(run.stderr)
    emitted = json.loads(Path("out/compile_commands.json").read_text())
    by_number = {int(Path(e["file"]).stem): e["arguments"] for e in emitted}
    return [by_number[number] for number in range(len(cases))]


def main() -> None:
    options = OPTION.findall(subprocess.check_output([NVCC, "--help"], text=True))
    arities: list[tuple[list[str], bool]] = []
    meanings = [[], *COMBINED]
    for long, value, short in options:
        if long in NO_COMPILATION:
            continue
        value = VALUES.get(long, value)
        # Nvcc's -Werror takes a value, but GCC's stands alone.
        if long not in READ_THEIR_VALUE and long != "--Werror":
            arities += [([name, "-DNEXT"], not value) for name in (long, short)]
        if not value:
            meanings.append([long])
        elif value.startswith("{") and long != "--x":
            meanings += [[long, choice] for choice in value.strip("{}").split("|")]

    lines = translate([flags for flags, _ in arities])
    for (flags, is_alone), line in zip(arities, lines, strict=True):
        if ("-DNEXT" in line) != is_alone:
            print(f"wrong arity: {flags[0]}")

    ours = [dialect(line) for line in translate(meanings)]
    theirs = [nvcc_dialect(flags) for flags in meanings]
    plain = theirs[0] or set()
    for flags, mine, real in zip(meanings, ours, theirs, strict=True):
        # Only preprocessing the output of --cuda again needs these.
        if real and flags != ["--cuda"]:
            real = {word for word in real - plain if "__CUDA_ARCH" not in word}
            if mine - ours[0] != real:
                print(f"wrong meaning: {flags}: {mine - ours[0]}, not {real}")
    print(f"compared {len(options)} options")


if __name__ == "__main__":
    main()
