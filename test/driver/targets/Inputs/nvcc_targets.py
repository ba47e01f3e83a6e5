"""Compares the targets that cuda-tidy reads from flags with `nvcc --dryrun`."""

import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

FLAGS = [
    "-c -arch=sm_90a",
    "-c --gpu-architecture compute_90a",
    "-dc -arch=sm_100f",
    "-dc -arch=lto_100a",
    "-cubin -arch=sm_90a",
    "-ptx -arch=compute_100f",
    "-c -arch=compute_90a -code=sm_90a",
    "-c -code=sm_103a,compute_100f -arch=compute_100f",
    "-c -gencode arch=compute_90a,code=sm_90a",
    "-c --generate-code=arch=compute_100f,code=[compute_100f,sm_100f]",
    "-c -arch=sm_90a -gencode arch=compute_80,code=sm_80",
    "-c -arch=sm_90a -arch=sm_80",
]
# Every target lacks it, so the finding names them all.
SOURCE = '__global__ void k() { asm volatile("vote.all.pred p, p;"); }\n'


def main() -> None:
    cuda_tidy, *compilers = sys.argv[1:]
    entries = []
    for number, flags in enumerate(FLAGS):
        Path(f"{number}.cu").write_text(SOURCE)
        command = [compilers[0], *flags.split(), f"{number}.cu"]
        entries.append({"directory": ".", "file": f"{number}.cu", "arguments": command})
    Path("compile_commands.json").write_text(json.dumps(entries))
    report = subprocess.run(
        [cuda_tidy, "-p", ".", "--checks=-*,cuda-intrinsic-arch-support"],
        capture_output=True,
        text=True,
    ).stdout
    named = dict(re.findall(r"(\d+\.cu):.*\(on (.*)\)", report))

    faults = []
    for nvcc, (number, flags) in itertools.product(compilers, enumerate(FLAGS)):
        steps = subprocess.check_output(
            [nvcc, "--dryrun", *flags.split(), f"{number}.cu"],
            stderr=subprocess.STDOUT,
            text=True,
        )
        real = set(re.findall(r"cicc.* -arch compute_(\w+)", steps))
        read = set(re.findall(r"sm_(\w+)", named.get(f"{number}.cu", "")))
        if read != real:
            faults.append(f"{flags}: {nvcc} has {sorted(real)}, not {sorted(read)}")
    if faults:
        sys.exit("\n".join(faults))
    print(f"compared {len(FLAGS)} commands")


if __name__ == "__main__":
    main()
