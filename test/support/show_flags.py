"""Prints, for each file, the flags that cuda-tidy takes from these arguments."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# The macros that tell of a flag, among all those that cuda-tidy adds itself.
TELLING = ("__CUDA_ARCH_LIST__", "__CUDACC_RDC__", "__CUDA_NO_HALF_OPERATORS__")


def describe(file: str, directory: str, words: list[str]) -> str:
    macros: dict[str, str] = {}
    others = set()
    for before, word in itertools.pairwise(words):
        word = before + word if before in ("-D", "-U", "-I") else word
        word = "-I" + word if before == "-iquote" else word
        name = word[2:].partition("=")[0]
        if word.startswith("-D") and (name in TELLING or not name.startswith("__")):
            macros[name] = word
        elif word.startswith("-U"):
            macros.pop(name, None)
        elif word.startswith("-I") and word != "-I":
            folder = os.path.relpath(os.path.join(directory, word[2:]))
            others |= set() if folder.startswith("..") else {"-I" + folder}
        elif word.startswith(("-std=", "-O")):
            others.add(word.replace("gnu++", "c++"))
    macros.pop("", None)
    return " ".join([os.path.relpath(file) + ":", *sorted([*macros.values(), *others])])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        emit = f"--emit-compile-commands={folder}"
        subprocess.run(["cuda-tidy", "--quiet", emit, *sys.argv[1:]], check=True)
        entries = json.loads(Path(folder, "compile_commands.json").read_text("utf-8"))
    lines = {describe(e["file"], e["directory"], e["arguments"]) for e in entries}
    print(*sorted(lines), sep="\n")


if __name__ == "__main__":
    main()
