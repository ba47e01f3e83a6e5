"""Runs cuda-tidy, stock clang-tidy and nvcc on files of one database."""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from commands import Entry, nvcc_step, read_database, write_database
from timing import Call, Cost, measure, measure_all

# The project's own .clang-tidy plays no part.
OPTIONS = ("-config={}", "-header-filter=.*")

# It has a finding, which shows that a tool did not answer from before the edit.
EDIT_NAME = "cuda_tidy_bench_edit"
EDIT = f"""
#ifdef __CUDACC__
__global__ void {EDIT_NAME}(float *x) {{ *x = *x * 0.1; }}
#else
typedef int {EDIT_NAME};
#endif
"""


def end_of_top(text: bytes) -> int:
    """Where the comments and directives end that a file starts with."""
    item = re.compile(rb"\s*(?://[^\n]*|/\*.*?\*/|#\s*(\w*)(?:\\\r?\n|[^\n])*)", re.S)
    at = end = depth = 0
    while found := item.match(text, at):
        name, at = found[1] or b"", found.end()
        depth += name.startswith(b"if") - (name == b"endif")
        end = end if depth else at
    return end


class BenchError(Exception):
    pass


@dataclass(frozen=True)
class Contenders:
    cuda_tidy: Path
    plugin: Path
    clang_tidy: str
    database: Path
    jobs: int
    scratch: Path
    checks: str

    @property
    def options(self) -> list[str]:
        return [*OPTIONS, f"-checks=-*,{self.checks}"]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def translate(self) -> list[Entry]:
        folder = self.new_folder()
        emit = f"--emit-compile-commands={folder}"
        _, errors = measure(
            Call([self.cuda_tidy, *self.options, "--quiet", "-p", self.database, emit])
        )
        emitted = folder / "compile_commands.json"
        if not emitted.exists():
            raise BenchError(f"cuda-tidy translated no command:\n{errors.rstrip()}")
        sys.stderr.write(errors)
        return read_database(emitted)

    def run_cuda_tidy(self, files: Sequence[str], *options: str) -> Cost:
        # A large project's files would not fit on a command line.
        listing = self.new_folder() / "files"
        quoted = (re.sub(r"""([\\\s"'])""", r"\\\1", file) for file in files)
        listing.write_text("\n".join(quoted), "utf-8")
        words = [self.cuda_tidy, *self.options, f"-j{self.jobs}", f"-p={self.database}"]
        cost, errors = measure(Call([*map(str, words), *options, f"@{listing}"]))
        summary = re.search(r"^cuda-tidy: .* (\d+) not analysed, ", errors, re.M)
        if not summary:
            raise BenchError(f"cuda-tidy did not finish:\n{errors.rstrip()}")
        return replace(cost, failed_files=int(summary[1]))

    def run_stock(
        self, entries: Sequence[Entry], *options: str, profiles: Path | None = None
    ) -> Cost:
        calls = []
        for number, entry in enumerate(entries):
            folder = self.new_folder()
            write_database(entry, folder)
            words = [self.clang_tidy, f"-load={self.plugin}", *self.options, *options]
            if profiles:
                store = f"-store-check-profile={profiles / str(number)}"
                words += ["-enable-check-profile", store]
            calls.append(Call([*words, f"-p={folder}", entry.file], file=entry.file))
        return measure_all(calls, self.jobs)

    def run_floor(self, entry: Entry) -> Cost:
        """One parse by clang, with the directives at the top precompiled."""
        folder = self.new_folder()
        text = Path(entry.file).read_bytes() + EDIT.encode()
        end = end_of_top(text)
        top, rest, header = folder / "top.cu", folder / "rest.cu", folder / "top.pch"
        top.write_bytes(text[:end])
        rest.write_bytes(text[end:])
        clang = Path(shutil.which(self.clang_tidy) or "").resolve().with_name("clang++")
        flags = [word for word in entry.arguments[1:] if word != entry.file]
        words = [str(clang), *flags, "-w", f"-iquote{Path(entry.file).parent}"]
        emit = ["-emit-pch", "-fpch-instantiate-templates", "-o", str(header)]
        build = [f"-Xclang={word}" for word in emit]
        measure(Call([*words, *build, top], entry.directory))
        use = ["-Xclang=-include-pch", f"-Xclang={header}"]
        return measure(Call([*words, *use, rest], entry.directory))[0]

    def nvcc_calls(self, files: Sequence[str]) -> list[Call]:
        steps = (nvcc_step(e) for e in read_database(self.database) if e.file in files)
        calls = []
        for step in dict.fromkeys(filter(None, steps)):
            nvcc, *flags = step.arguments
            if not shutil.which(step.directory / nvcc if "/" in nvcc else nvcc):
                raise BenchError(f"'{nvcc}', which compiles {step.file}, is missing")
            output = str(self.new_folder() / "output")
            calls.append(Call([nvcc, *flags, "-o", output], step.directory, step.file))
        return calls

    def edit(self, file: str) -> str:
        """The option that shows a tool the file with more code at its end."""
        folder = self.new_folder()
        edited, overlay = folder / Path(file).name, folder / "overlay.yaml"
        edited.write_bytes(Path(file).read_bytes() + EDIT.encode())
        root = {"type": "file", "name": file, "external-contents": str(edited)}
        layout = {"version": 0, "use-external-names": False, "roots": [root]}
        overlay.write_text(json.dumps(layout, ensure_ascii=False), "utf-8")
        return f"--vfsoverlay={overlay}"


def seconds_in_checks(profiles: Path) -> float:
    """The CPU time in all of clang-tidy's stored profiles."""
    # The files are not valid JSON when a source's name needs escaping.
    timer = re.compile(r'"time\.clang-tidy\.cuda-[\w-]+\.(?:user|sys)": ([-+.\de]+)')
    return sum(
        float(value)
        for profile in profiles.rglob("*.json")
        for value in timer.findall(profile.read_text("utf-8", "replace"))
    )
