"""Compares the table of removed APIs with the headers of CUDA 12.9 and 13."""

import json
import re
import subprocess
import sys
from pathlib import Path

import toolkits

# The types of a function's parameters; nothing for other names.
Api = dict[str, list[str]]


def declared(clang: str, toolkit: toolkits.Toolkit) -> Api:
    def run(*flags: str) -> str:
        return subprocess.check_output(
            [clang, "-xc", "-I", str(toolkit.include), *flags, "-"],
            input="#include <cuda.h>\n#include <cuda_runtime.h>\n",
            text=True,
        )

    api: Api = {header.name: [] for header in toolkit.include.glob("*.h")}
    for decl in json.loads(run("-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]:
        name, inner = decl.get("name", ""), decl.get("inner", [])
        api[name] = [p["type"]["qualType"] for p in inner if p["kind"] == "ParmVarDecl"]
        for member in inner:
            if member["kind"] == "EnumConstantDecl" or (
                member["kind"] == "FieldDecl" and name == "cudaDeviceProp"
            ):
                api[member["name"]] = []
    # cuCtxCreate is a macro for cuCtxCreate_v2, at times through another macro.
    macros = re.findall(r"#define (\w+) ?(?:\w+\()?(\w*)", run("-E", "-dM"))
    return api | {name: api.get(body, []) for name, body in macros}


def main() -> None:
    table, clang = Path(sys.argv[1]).read_text(), sys.argv[2]
    cuda12 = toolkits.cuda12()
    assert cuda12
    old, new = declared(clang, cuda12), declared(clang, toolkits.default())
    rows = re.findall(r'^([A-Z]+)\("?([\w.]+)"?, (\d+), (\w*)(?:, (\d+))?', table, re.M)
    faults = []
    for kind, name, release, third, most in rows:
        if kind != "CHANGED":
            holds = name not in new and (name in old) == (release == "13")
        elif release == "13":
            holds = len(old[name]) == int(most) and old[name] != new[name]
        else:
            holds = len(old[name]) != int(most)
        if not holds or (kind == "RENAMED" and old[name] != new.get(third)):
            faults.append(f"the row for {name} is wrong")

    listed = {row[1] for row in rows}
    for name in old.keys() - listed:
        if name.endswith(".h") or name.startswith("_"):
            continue
        if name not in new or len(old[name]) != len(new[name]):
            faults.append(f"{name} has no row")
    if faults:
        sys.exit("\n".join(sorted(faults)))


if __name__ == "__main__":
    main()
