"""Reads compilation databases, and derives other commands from their entries."""

import json
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

ARCH = "-D__CUDA_ARCH__="
ARCH_LIST = "-D__CUDA_ARCH_LIST__="
# What a target such as sm_90a adds, which holds for that target alone.
ARCH_SUFFIX = ("-D__CUDA_ARCH_FEAT_", "-D__CUDA_ARCH_SPECIFIC", "-D__CUDA_ARCH_FAMILY")

# nvcc's options that would write into the build folder.
WRITES = {
    "-MD",
    "-MMD",
    "-MP",
    "-keep",
    "--keep",
    "-save-temps",
    "--save-temps",
    "--generate-dependencies-with-compile",
    "--generate-nonsystem-dependencies-with-compile",
}
WRITES_TO = {
    "-o",
    "--output-file",
    "-odir",
    "--output-directory",
    "-time",
    "--time",
    "-MF",
    "--dependency-output",
    "-MT",
    "--dependency-target-name",
    "-keep-dir",
    "--keep-dir",
}
SCANS = {"-M", "-MM", "--generate-dependencies"}


@dataclass(frozen=True)
class Entry:
    directory: Path
    file: str
    arguments: tuple[str, ...]


def read_database(path: Path) -> list[Entry]:
    entries = []
    for item in json.loads(path.read_text("utf-8-sig", "surrogateescape")):
        directory = path.parent / item["directory"]
        words = item.get("arguments") or shlex.split(item.get("command", ""))
        file = os.path.normpath(directory / item["file"])
        entries.append(Entry(directory, file, tuple(words)))
    return entries


def write_database(entry: Entry, folder: Path) -> None:
    item = {
        "directory": str(entry.directory),
        "file": entry.file,
        "arguments": entry.arguments,
    }
    text = json.dumps([item], ensure_ascii=False)
    (folder / "compile_commands.json").write_text(text, "utf-8")


def every_pass(entry: Entry) -> Iterator[Entry]:
    """An emitted entry, which is for the lowest target, then its other passes."""
    yield entry
    lists = [word for word in entry.arguments if word.startswith(ARCH_LIST)]
    if not lists:
        return
    # Each follows -Xclang, so it is replaced and not removed.
    plain = [
        "-U" + word[2:].partition("=")[0] if word.startswith(ARCH_SUFFIX) else word
        for word in entry.arguments
    ]

    def changed(arch: str, side: str) -> Entry:
        words = [arch if word.startswith(ARCH) else word for word in plain]
        words[words.index("--cuda-device-only")] = side
        return replace(entry, arguments=tuple(words))

    for target in lists[-1].removeprefix(ARCH_LIST).split(",")[1:]:
        yield changed(ARCH + target, "--cuda-device-only")
    yield changed("-U__CUDA_ARCH__", "--cuda-host-only")


def nvcc_step(entry: Entry) -> Entry | None:
    """The entry's run of nvcc, without a launcher or anything that names an output."""
    words, directory = list(entry.arguments), entry.directory
    if words[:1] == ["cd"] and len(words) > 1:
        directory /= words[1]
    start = next((i for i, w in enumerate(words) if Path(w).name == "nvcc"), None)
    if start is None or SCANS.intersection(words):
        return None
    kept = []
    rest = iter(words[start:])
    for word in rest:
        if word == "&&":
            break
        if word in WRITES_TO:
            next(rest, None)
        elif word not in WRITES and word.partition("=")[0] not in WRITES_TO:
            kept.append(word)
    return Entry(directory, entry.file, tuple(kept))
