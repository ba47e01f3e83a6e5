"""Runs a command on a terminal, and prints what it wrote with erasures named."""

import contextlib
import os
import subprocess
import sys

screen, terminal = os.openpty()
process = subprocess.Popen(sys.argv[1:], stdout=terminal, stderr=terminal)
os.close(terminal)
text = b""
# Linux reports the end of a terminal as an error.
with contextlib.suppress(OSError):
    while chunk := os.read(screen, 4096):
        text += chunk
sys.stdout.buffer.write(text.replace(b"\r\x1b[K", b"<erase>"))
sys.exit(process.wait())
