"""Runs programs and measures what they cost."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Call:
    words: Sequence[str | Path]
    folder: Path | None = None
    # The source file that a failure is counted against.
    file: str = ""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    # Of the largest single process, in bytes.
    memory: int
    failed_files: int
    output: str
    # Of a single program; several have only failed_files.
    status: int = 0


def measure(call: Call) -> tuple[Cost, str]:
    """The cost of a program and the children it waits for, and its error output."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            call.words,
            cwd=call.folder,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        cost = Cost(
            wall=wall,
            cpu=usage.ru_utime + usage.ru_stime,
            memory=usage.ru_maxrss * 1024,
            failed_files=int(process.returncode != 0),
            output=out.read().decode(errors="replace"),
            status=process.returncode,
        )
        return cost, err.read().decode(errors="replace")


def measure_all(calls: Sequence[Call], jobs: int) -> Cost:
    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        costs = [cost for cost, _ in pool.map(measure, calls)]
    pairs = zip(calls, costs, strict=True)
    return Cost(
        wall=time.perf_counter() - start,
        cpu=sum(cost.cpu for cost in costs),
        memory=max(cost.memory for cost in costs),
        failed_files=len({call.file for call, cost in pairs if cost.failed_files}),
        output="".join(cost.output for cost in costs),
    )
