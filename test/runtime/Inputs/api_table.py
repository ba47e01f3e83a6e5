"""Compares the rows of Api.def with the declarations in a toolkit's headers.

usage: api_table.py TABLE NVCC FOLDER [HEADER...]
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

DEVICE = r"(void\*|CUdeviceptr) (dst|devPtr|dstDevice)"
# What the type and the name of a parameter in each role look like.
ROLES = {
    "Result": r"(void\*|T\*|CUdeviceptr|CUstream|cuda\w+_t)\* \w+",
    "Pointer": r"(void\*|CUdeviceptr|cuda\w*Array_t) \w+",
    "To": r"(void\*|CUdeviceptr) dst",
    "ToHost": r"void\* dstHost",
    "ToDevice": DEVICE,
    "ToSymbol": r"const(void\*|T&) symbol",
    "ToArray": r"cudaArray_t dst",
    "From": r"(constvoid\*|CUdeviceptr) src",
    "FromHost": r"constvoid\* srcHost",
    "FromDevice": r"constvoid\* src|CUdeviceptr srcDevice",
    "FromSymbol": r"const(void\*|T&) symbol",
    "FromArray": r"cudaArray_const_t src",
    "Bytes": r"size_t (size|count|bytesize|ByteCount|N)",
    "RowBytes": r"size_t (width|WidthInBytes)",
    "Offset": r"size_t offset",
    "Byte": r"int value|unsignedchar uc",
    "Kind": r"enumcudaMemcpyKind kind",
    "Flags": r"unsigned(int)? [fF]lags",
    "Stream": r"(cudaStream_t|CUstream) \w+",
    # Nothing that a check would want to know about.
    "Other": r"(?!cudaStream_t |CUstream |enumcudaMemcpyKind ).*",
}
RETURNS_TEXT = {"cudaGetErrorName", "cudaGetErrorString"}


def rows(table: str, macro: str) -> list[list[str]]:
    found = re.findall(rf"^{macro}\((.*)\)$", table, re.M)
    return [[cell.strip() for cell in row.split(",")] for row in found]


def parameter(text: str) -> str:
    kind, name = re.fullmatch(r"(.*?)(\w+)", text.split("=")[0].strip(), re.S).groups()
    return "".join(kind.split()) + " " + name


def declarations(text: str) -> Iterator[tuple[str, str, list[str]]]:
    pattern = (
        r"(cudaError_t|CUresult|char ?\*)\s+(cu[A-Za-z0-9]+)(?:_v\d)?\s*\(([^()]*)\)"
    )
    for result, name, listed in re.findall(pattern, text):
        parts = [] if listed.strip() in ("", "void") else listed.split(",")
        yield result, name, [parameter(part) for part in parts]


def main() -> None:
    table_path, nvcc, folder, *optional = sys.argv[1:]
    table = Path(table_path).read_text()
    source = Path(folder, "headers.cpp")
    source.parent.mkdir(parents=True, exist_ok=True)
    headers = ["cuda_runtime.h", "cuda.h", "curand.h", *optional]
    source.write_text("".join(f"#include <{header}>\n" for header in headers))
    text = subprocess.check_output([nvcc, "-w", "-E", source], text=True)
    text = re.sub(r"^#.*\n", "", text, flags=re.M)

    faults = []
    known = {
        (name, len(roles)): roles for name, _, _, *roles in rows(table, "CUDA_API")
    }
    names = {name for name, _ in known}
    matched = set()
    for result, name, parameters in declarations(text):
        roles = known.get((name, len(parameters)))
        # The nodes of a graph are not followed.
        takes_kind = "Graph" not in name and "cudaMemcpyKind" in "".join(parameters)
        if roles is None:
            # The version of cuCtxSynchronize that takes a context counts as a wait too.
            if takes_kind or (name in names and name != "cuCtxSynchronize"):
                faults.append(f"{name}/{len(parameters)} has no row")
            continue
        matched.add((name, len(parameters)))
        if result.startswith("char") != (name in RETURNS_TEXT):
            faults.append(f"{name} returns {result}")
        for role, actual in zip(roles, parameters, strict=True):
            if not re.fullmatch(ROLES[role], actual):
                faults.append(f"{name}: '{actual}' is no {role}")
    faults += [
        f"{name}/{count} is not declared" for name, count in known.keys() - matched
    ]
    faults += [
        f"{name} is not declared"
        for (name,) in rows(table, "CUDA_HINT")
        if not re.search(rf"\b{name}(_v\d)?\s*\(", text)
    ]

    statuses = 0
    for _, title, kind, success in rows(table, "CUDA_LIBRARY"):
        if not re.search(rf"\b{kind}\b", text):
            continue
        statuses += 1
        if not re.search(rf"enum\s*\w*\s*{{\s*{success}\s*=\s*0(x0+)?\s*,", text):
            faults.append(f"{success} is not the first status of {title}")
        with source.open("a") as out:
            out.write(f"{kind} status{statuses} = {success};\n")
    subprocess.check_call([nvcc, "-w", "-c", source, "-o", source.with_suffix(".o")])

    print(*sorted(set(faults)), sep="\n")
    print(f"{len(matched)} functions and {statuses} status types")
    sys.exit(bool(faults))


main()
