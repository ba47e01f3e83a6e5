"""Asks a real nvcc what the capability table claims, and prints what differs."""

import argparse
import dataclasses
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import feature_probes
import ptx_probes
import toolkits

# A function and a type.
Overload = tuple[str, str]
Prober = Callable[[toolkits.Toolkit, str, list[Overload]], set[Overload]]

PRELUDE = """\
#include <cuda_bf16.h>
#include <cuda_fp16.h>
struct __align__(16) Bits128 { unsigned long long low, high; };
__global__ void probe(void *p) {
"""


def ask_table(
    command: str, kit: toolkits.Toolkit, *words: str, text: str = ""
) -> list[str]:
    version = ".".join(map(str, kit.version))
    answer = subprocess.check_output(
        ["arch-tool", command, version, *words], input=text, text=True
    )
    return answer.splitlines()


def nvcc(kit: toolkits.Toolkit, *flags: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([kit.nvcc, *flags], capture_output=True, text=True)


def differences(subject: str, table: set[str], real: set[str]) -> list[str]:
    return [
        f"{subject}: only {'the table' if name in table else 'nvcc'} has {name}"
        for name in sorted(table ^ real)
    ]


def compiled_for(kit: toolkits.Toolkit, *flags: str) -> set[str]:
    """The targets that nvcc would run ptxas for; none if it refuses the flags."""
    steps = nvcc(kit, "--dryrun", "-c", "-x", "cu", os.devnull, *flags).stderr
    return set(re.findall(r"^#\$ ptxas .*-arch[= ](sm_\w+)", steps, re.MULTILINE))


def check_targets(kit: toolkits.Toolkit) -> list[str]:
    plain = {f"sm_{capability}" for capability in kit.capabilities}
    suffixed = {name + suffix for name in plain for suffix in "af"}
    real = plain | {name for name in suffixed if compiled_for(kit, f"-arch={name}")}
    found = differences("targets", set(ask_table("known", kit)), real)
    for word in ("all", "all-major", "native"):
        table = set(re.findall(r"sm_\w+", ask_table("targets", kit, word)[0]))
        # The table takes native for the default, which needs no GPU to ask.
        flags = [] if word == "native" else [f"-arch={word}"]
        found += differences(word, table, compiled_for(kit, *flags))
    print(f"compared {len(real)} targets, all, all-major and the default")
    return found


def probe(overload: Overload) -> str:
    function, type_name = overload
    spelled = "Bits128" if type_name == "any 16-byte type" else type_name
    values = "q[1], q[2]" if function.startswith("atomicCAS") else "q[1]"
    return f"{{ auto *q = ({spelled} *)p; q[3] = {function}(q, {values}); }}\n"


def accepted(
    kit: toolkits.Toolkit, target: str, probes: list[Overload]
) -> set[Overload]:
    """Drops the lines that nvcc rejects, until the rest reaches machine code."""
    first_line = PRELUDE.count("\n") + 1
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.cu")
        while True:
            source.write_text(PRELUDE + "".join(map(probe, probes)) + "}\n")
            result = nvcc(
                kit,
                *("-cubin", f"-arch={target}", "-w", "-Xcudafe=--error_limit=10000"),
                *(str(source), "-o", f"{source}.cubin"),
            )
            if result.returncode == 0:
                return set(probes)
            lines = set(re.findall(r"probe\.cu\((\d+)\): error", result.stderr))
            rest = [p for n, p in enumerate(probes, first_line) if str(n) not in lines]
            if rest == probes:
                sys.exit(f"nvcc failed for {target}, at no probe:\n{result.stderr}")
            probes = rest


def check_rows(
    subject: str, kit: toolkits.Toolkit, targets: list[str], ask_nvcc: Prober
) -> list[str]:
    table: dict[Overload, set[str]] = {}
    for row in ask_table(subject, kit, ",".join(targets)):
        name, type_name, *_, having = row.split("|")
        table[name, type_name] = set(re.findall(r"sm_\w+", having))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = pool.map(lambda target: ask_nvcc(kit, target, list(table)), targets)
        real = dict(zip(targets, answers, strict=True))

    found = []
    for overload, claimed in table.items():
        having_it = {target for target in targets if overload in real[target]}
        found += differences("{}({})".format(*overload), claimed, having_it)
    noun = "overloads" if subject == "atomics" else "rows"
    print(f"compared {len(table)} {noun} on {len(targets)} targets")
    return found


def check_forms(
    kit: toolkits.Toolkit, targets: list[str], forms: list[str]
) -> list[str]:
    ptxas = ptx_probes.Ptxas(kit, forms)
    real = {target: ptxas.accepted(target) for target in targets}
    rows = ask_table("asm", kit, ",".join(targets), text="\n".join(forms))
    found, unknown = [], 0
    for index, (form, row) in enumerate(zip(forms, rows, strict=True)):
        claimed = set(re.findall(r"sm_\w+", row.split("|")[1]))
        having = {target for target in targets if index in real[target]}
        # The table does not say which toolkit brought a form.
        if claimed and not having:
            unknown += 1
        else:
            found += differences(form, claimed, having)
    print(
        f"compared {len(forms) - unknown} forms on {len(targets)} targets;",
        f"{unknown} are unknown to ptxas",
    )
    return found


def check_ptx(kit: toolkits.Toolkit, targets: list[str]) -> list[str]:
    forms = ptx_probes.listed_forms()
    # With an earlier toolkit, a row may say no more than another.
    latest = dataclasses.replace(kit, version=(99, 0))
    decisive = ask_table("asm", latest, "", text="\n".join(forms))
    unproved = {row.split("|")[0] for row in ask_table("ptx", kit, "")}
    unproved -= {row.split("|")[0] for row in decisive}
    found = [f"no form needs the row {name} alone" for name in sorted(unproved)]
    return found + check_forms(kit, targets, forms)


def check_limits(kit: toolkits.Toolkit, targets: list[str]) -> list[str]:
    found = []
    for row in ask_table("limits", kit, ",".join(targets)):
        target, *sizes = row.split("|")
        shared, parameters = map(int, sizes)
        for asked, fits in (
            ((shared, parameters), True),
            ((shared + 1, parameters), False),
            ((shared, parameters + 1), False),
        ):
            if feature_probes.fits(kit, target, *asked) != fits:
                found.append(
                    f"{target}: nvcc {'refuses' if fits else 'accepts'} "
                    "{} shared bytes with {} of parameters".format(*asked)
                )
    print(f"compared 2 limits on {len(targets)} targets")
    return found


PROBERS: dict[str, Prober] = {
    "atomics": accepted,
    "features": feature_probes.accepted_features,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "subject", choices=["targets", "limits", "ptx", "cccl", *PROBERS]
    )
    parser.add_argument("nvcc", type=Path)
    parser.add_argument("targets", nargs="*", help="by default, all")
    args = parser.parse_args()

    kit = toolkits.load(args.nvcc)
    targets = args.targets or ask_table("known", kit)
    if args.subject == "targets":
        found = check_targets(kit)
    elif args.subject == "limits":
        found = check_limits(kit, targets)
    elif args.subject == "ptx":
        found = check_ptx(kit, targets)
    elif args.subject == "cccl":
        found = check_forms(kit, targets, ptx_probes.cccl_forms(kit))
    else:
        found = check_rows(args.subject, kit, targets, PROBERS[args.subject])
    if found:
        sys.exit("\n".join(found))


if __name__ == "__main__":
    main()
