"""Compares the table of removed APIs with the headers of several releases.

Usage: removed-api-table.py TABLE CLANG [RELEASE=FOLDER...]

The cuBLAS, cuFFT, cuSOLVER and cuSPARSE of 11.8 and 13.5 come only in large
downloads. To check against them too, add their folders: 11.8=/opt/cuda/include.

No toolkit here is older than a row of release 11. Such a row passes if its name
is absent and its replacements are present, so a misspelt name goes unnoticed.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from toolkit_api import FOLDERS, Api

import toolkits

Release = tuple[int, int]
KINDS = (
    "NAME",
    "FUNCTOR",
    "RENAMED",
    "TEMPLATE",
    "FIELD",
    "HEADER",
    "MOVED",
    "CHANGED",
)

# What needs no row.
INTERNAL = re.compile(
    r"""(^|::)_ | (?i:detail) | _impl | ::(internal|unimplemented|cuda_cub)\b
    # The host's library, and namespaces that hold a version.
    | ^std:: | ::(CUB|THRUST)_\d
    # How CUB launches its algorithms.
    | ^cub::\w*(Agent|Dispatch|Policy|Kernel|Launcher|Continuation)
    # What the libraries' own macros are made of.
    | ^(CUB|THRUST)_(DISABLE|IGNORE|OPTIONAL|EXEC|TARGET|CUDART|DOUBLE|RETOF\d|CAT_)
    | ^THRUST_(PP_|\w*_MUTEX)
    | ^CU(SPARSE|SOLVER)_DEPRECATED | ^DISABLE_CUSOLVER | ^RESOURCE_ABI
    # Helpers outside a detail namespace, which no documentation names.
    | ^cub::(NormalizeReductionOutput|partition_distinct_output_t|va_printf)
    | ^thrust::(tuple_(for_each|subset|transform)|has_difference_type)
    | ^thrust::.*(eager_(event|future)_type|capture_as_dependency)
    | ^cudaOccMaxBlocksPerSM
    # Declared, but never defined.
    | ^cuda::std::(pmr::)?(\w*string|vector)$
    """,
    re.VERBOSE,
)
# The files that every toolkit has, as opposed to those of an optional package.
CORE_FILE = re.compile(
    r"cuda_(?!profiler|stdint)|(device|driver|sm|surface|texture|vector)_|nvToolsExt|"
    + "|".join(FOLDERS)
)
# A toolkit without the header says nothing about these names.
PACKAGES = {
    "cublas_v2.h": "cublas",
    "cufft.h": "cufft",
    "cusolverDn.h": "cusolver",
    "cusparse.h": "cusparse|csr",
    "nvrtc.h": "nvrtc",
    "cuda_profiler_api.h": "cudaProfiler",
    "nvtx3/nvToolsExt.h": "nvtx|nvToolsExt",
}
# Words in advice that a toolkit has to declare.
API_WORD = re.compile(
    r"\b(?:\w+(?:::\w+)+|cu[a-z]*[A-Z]\w+|(?:CU|NV)\w*_\w+|__[a-z]\w*[a-z])\b"
)
# Advice names these, and no toolkit has them.
ELSEWHERE = {"cuFFTMp", "mutex"}


@dataclass(frozen=True)
class Row:
    kind: str
    name: str
    release: Release
    # What follows the release, without quotes.
    rest: str

    def is_file(self) -> bool:
        return self.kind in ("HEADER", "MOVED")

    def mentions(self) -> list[str]:
        return [self.rest] if self.kind == "RENAMED" else API_WORD.findall(self.rest)


def parse_release(text: str) -> Release:
    major, _, minor = text.partition(".")
    return int(major), int(minor or 0)


def read_rows(table: str, clang: str) -> list[Row]:
    macros = [f"-D{kind}(...)=@{kind}, __VA_ARGS__" for kind in KINDS]
    text = subprocess.check_output(
        [clang, "-xc++", "-E", "-P", *macros, table], text=True
    )
    rows = []
    for row in re.sub(r'" *"|"', "", text).split("@")[1:]:
        kind, name, release, rest = (part.strip() for part in row.split(",", 3))
        rows.append(Row(kind, name, parse_release(release), rest))
    return rows


class Toolkit:
    def __init__(self, release: Release, api: Api, wanted: set[str]) -> None:
        self.release = release
        self.api = api
        self.names = api.having(wanted) | api.files | api.device_properties()
        self.parameters = api.parameters()
        self.lacking = [
            names for header, names in PACKAGES.items() if header not in api.files
        ]

    def __str__(self) -> str:
        return "CUDA {}.{}".format(*self.release)

    def knows(self, name: str) -> bool:
        return not any(re.match(names, name, re.I) for names in self.lacking)

    def lacks(self, name: str) -> bool:
        return name not in self.names and self.knows(name)


def check_row(row: Row, every: list[Toolkit]) -> Iterator[str]:
    knowing = [toolkit for toolkit in every if toolkit.knows(row.name)]
    before = [toolkit for toolkit in knowing if toolkit.release < row.release][-1:]
    after = [toolkit for toolkit in knowing if toolkit.release >= row.release]
    if not row.rest:
        yield "it has no advice"
    if row.kind == "CHANGED":
        most = int(row.rest.split(",")[1])
        for old in before:
            if len(old.parameters[row.name]) != most:
                yield f"{old} has another number of parameters"
            for new in after:
                if old.parameters[row.name] == new.parameters[row.name]:
                    yield f"{new} has the same parameters"
    else:
        yield from (f"{old} lacks it" for old in before if old.lacks(row.name))
        yield from (f"{new} has it" for new in after if row.name in new.names)

    # A fix has to work in every release, advice only once the name is gone.
    for toolkit in knowing if row.kind in ("RENAMED", "MOVED") else after:
        files = (
            [row.rest] if row.kind == "MOVED" else re.findall(r"<([\w/.]+)>", row.rest)
        )
        for name in {*row.mentions(), *files} - ELSEWHERE:
            if toolkit.lacks(name):
                yield f"{toolkit} lacks {name}"
    if row.kind == "RENAMED":
        for old in before:
            if old.parameters.get(row.name) != old.parameters.get(row.rest):
                yield f"{row.rest} has other parameters"


def unlisted(old: Toolkit, new: Toolkit, last: Toolkit, rows: list[Row]) -> set[str]:
    files = {file for file in old.api.public_files() if CORE_FILE.match(file)}
    gone = {
        name
        for name in (old.names - old.api.files | files) - new.names - last.names
        if new.knows(name)
        # libcu++ once took in whatever the host's C library has.
        and not (name.startswith("cuda::std::") and name[11:] in old.names)
    }
    gone |= {
        name
        for name, types in old.parameters.items()
        if len(types) != len(new.parameters.get(name, types))
    }
    listed = {row.name for row in rows}
    inside = tuple(f"{name}::" for name in listed)
    return {
        name
        for name in gone - listed
        if not INTERNAL.search(name) and not name.startswith(inside)
    }


def header_folders(arguments: list[str]) -> dict[Release, list[Path]]:
    found = filter(None, (toolkits.cuda12(), toolkits.cuda135(), toolkits.default()))
    folders = {toolkit.version: [toolkit.include] for toolkit in found}
    more = [*toolkits.more_headers()]
    for release, _, folder in (argument.partition("=") for argument in arguments):
        more.append((parse_release(release), Path(folder)))
    for version, path in more:
        folders.setdefault(version, []).append(path)
    return dict(sorted(folders.items()))


def main() -> None:
    table, clang, *arguments = sys.argv[1:]
    rows = read_rows(table, clang)
    with tempfile.TemporaryDirectory() as scratch:
        apis: dict[Release, Api] = {}
        earlier = None
        for release, folders in header_folders(arguments).items():
            own = Path(tempfile.mkdtemp(dir=scratch))
            apis[release] = earlier = Api(clang, folders, own, earlier)
        wanted = {row.name for row in rows if not row.is_file()}
        wanted.update(word for row in rows for word in row.mentions())
        for api in apis.values():
            api.parse()
        for api in [*apis.values()][:-1]:
            wanted.update(
                name for name in api.candidates() if not INTERNAL.search(name)
            )
        every = [Toolkit(release, api, wanted) for release, api in apis.items()]

    faults = [f"{row.name}: {fault}" for row in rows for fault in check_row(row, every)]
    names = [row.name for row in rows]
    faults += {f"{name} has two rows" for name in names if names.count(name) > 1}
    for old, new in pairwise(every):
        for name in unlisted(old, new, every[-1], rows):
            faults.append(f"{name} has no row, but went between {old} and {new}")
    if faults:
        sys.exit("\n".join(sorted(faults)))
    print(len(rows), "rows agree with", ", ".join(map(str, every)))


if __name__ == "__main__":
    main()
