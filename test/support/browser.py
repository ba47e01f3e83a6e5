"""Drives a headless Chromium through its DevTools protocol, over a pipe."""

import base64
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    # The sandbox does not start in most containers, and the pages are our own.
    "--no-sandbox",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--hide-scrollbars",
)
KEY_CODES = {"Tab": 9, "Enter": 13, "ArrowDown": 40}


class Tab:
    def __init__(self, commands: IO[bytes], replies: IO[bytes]) -> None:
        self.commands, self.replies = commands, replies
        self.unread = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.emulate()

    def receive(self) -> Any:  # noqa: ANN401
        while b"\0" not in self.unread:
            chunk = os.read(self.replies.fileno(), 1 << 20)
            if not chunk:
                raise EOFError("the browser has ended")
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "id" not in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Any:  # noqa: ANN401
        command = {"id": 1, "method": method, "params": params, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        self.commands.flush()
        while "id" not in (reply := self.receive()):
            pass
        assert "result" in reply, reply
        return reply["result"]

    def heard(self, method: str) -> list[Any]:
        """The events of one kind since the page was opened."""
        return [e["params"] for e in self.events if e["method"] == method]

    def emulate(self, width: int = 1200, height: int = 900, dark: bool = False) -> None:
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script: str) -> Any:  # noqa: ANN401
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector: str, value: str = "e.textContent") -> list[Any]:
        """The value of an expression in `e`, for each element that is drawn."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        drawn = f"{found}.filter(e => e.getClientRects().length)"
        return list(self.evaluate(f"{drawn}.map(e => {value})"))

    def click(self, selector: str) -> None:
        box = "(e.scrollIntoView(), e.getBoundingClientRect().toJSON())"
        (at,) = self.each(selector, box)
        x, y = at["x"] + at["width"] / 2, at["y"] + at["height"] / 2
        for kind in ("mousePressed", "mouseReleased"):
            self.call(
                "Input.dispatchMouseEvent",
                type=kind,
                x=x,
                y=y,
                button="left",
                clickCount=1,
            )

    def press(self, *keys: str) -> None:
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                self.call(
                    "Input.dispatchKeyEvent",
                    type=kind,
                    key=key,
                    windowsVirtualKeyCode=KEY_CODES[key],
                    text="\r" if key == "Enter" else "",
                )

    def screenshot(self, picture: Path) -> None:
        reply = self.call("Page.captureScreenshot")
        picture.write_bytes(base64.b64decode(reply["data"]))


@contextmanager
def launch(program: str) -> Iterator[Tab]:
    # The browser reads commands from descriptor 3, and answers on 4.
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 1>&2', "sh"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        line = [*shell, program, *FLAGS, f"--user-data-dir={profile}"]
        # It ends when the pipe closes.
        with subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process:
            assert process.stdin and process.stdout
            yield Tab(process.stdin, process.stdout)
