"""Disturbs a run after it has analysed a.cpp, while a worker reads a FIFO."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

SOURCE = Path("a.cpp")
TEXT = "// A line that is longer than the next text.\nint *p = 0;\n"
Process = subprocess.Popen[str]


def disturbed(disturb: Callable[[Process], object]) -> tuple[int, str]:
    SOURCE.write_text(TEXT)
    before = sorted(os.listdir())
    command = [sys.argv[1], "-j1", "--fix", str(SOURCE), "waits.cpp", "--"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        with open("gate.h", "w"):
            # Later passes must not wait again.
            Path("empty.h").touch()
            os.replace("empty.h", "gate.h")
            disturb(process)
        assert process.stderr
        errors = process.stderr.read()
    assert sorted(os.listdir()) == before
    os.remove("gate.h")
    os.mkfifo("gate.h")
    return process.returncode, errors


def interrupt(process: Process) -> None:
    process.send_signal(signal.SIGINT)
    # The worker shares this pipe, so it ends only when the worker is gone too.
    assert process.stdout
    assert process.stdout.read() == ""


def stop_reading(process: Process) -> None:
    assert process.stdout
    process.stdout.close()


def main() -> None:
    # A test run in the background would hand down an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    assert disturbed(interrupt) == (-signal.SIGINT, "")
    assert SOURCE.read_text() == TEXT

    status, errors = disturbed(lambda _: SOURCE.write_text("int *q = 0;\n"))
    assert status == 2, errors
    assert "was not fixed: it has changed since it was read" in errors, errors
    assert SOURCE.read_text() == "int *q = 0;\n"

    status, errors = disturbed(stop_reading)
    assert status == 0, errors
    assert "nullptr" in SOURCE.read_text()


main()
