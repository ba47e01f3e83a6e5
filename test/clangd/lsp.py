"""A small client of the Language Server Protocol, for tests and benchmarks."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote, urlparse

Json = dict[str, Any]
# Its shape depends on the method.
Reply = Any

# Only ends a run that hangs.
PATIENCE_SECONDS = 120
CAPABILITIES = {
    "offsetEncoding": ["utf-32"],
    "window": {"workDoneProgress": True},
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {}}},
    },
}


def path_of(uri: str) -> Path:
    return Path(unquote(urlparse(uri).path))


class Server:
    def __init__(
        self, command: Sequence[str | Path], root: Path, log: IO[bytes]
    ) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
        )
        self.inbox: queue.Queue[Json | None] = queue.Queue()
        self.notifications: list[Json] = []
        self.requests = 0
        threading.Thread(target=self._read, daemon=True).start()
        self.request(
            "initialize", {"rootUri": root.as_uri(), "capabilities": CAPABILITIES}
        )
        self.notify("initialized", {})

    def _read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            length = int(header.removeprefix(b"Content-Length:"))
            self.inbox.put(json.loads(self.process.stdout.read(length)))
        self.inbox.put(None)

    def _send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Json:
        message = self.inbox.get(timeout=PATIENCE_SECONDS)
        if message is None:
            raise RuntimeError(f"the server ended with status {self.process.wait()}")
        if "method" in message and "id" in message:
            self._send({"id": message["id"], "result": None})
        elif "method" in message:
            self.notifications.append(message)
        return message

    def notify(self, method: str, params: Json) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Json) -> Reply:
        self.requests += 1
        self._send({"id": self.requests, "method": method, "params": params})
        while "method" in (reply := self._receive()):
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def wait_for(self, method: str, matches: Callable[[Json], bool]) -> Json:
        """Takes the first such notification that has come or will come."""
        while True:
            for message in self.notifications:
                if message["method"] == method and matches(message["params"]):
                    self.notifications.remove(message)
                    return dict(message["params"])
            self._receive()

    def close(self) -> int:
        self.request("shutdown", {})
        self.notify("exit", {})
        return self.process.wait(PATIENCE_SECONDS)


class Document:
    """A file that is open in the editor. Only `save` writes to disk."""

    def __init__(self, server: Server, path: Path) -> None:
        self.server = server
        self.text = path.read_bytes().decode("utf-8-sig", errors="replace")
        self.name = {"uri": path.as_uri()}
        self.path = path
        self.version = 1
        document = {"languageId": "cuda", "version": 1, "text": self.text}
        server.notify("textDocument/didOpen", {"textDocument": self.name | document})

    def change(self, text: str) -> None:
        self.text = text
        self.version += 1
        self.server.notify(
            "textDocument/didChange",
            {
                "textDocument": {**self.name, "version": self.version},
                "contentChanges": [{"text": text}],
            },
        )

    def insert(self, line: int, text: str) -> None:
        """Sends only the change, as most editors do."""
        at = {"line": line, "character": 0}
        self.text = self.text[: self.offset(at)] + text + self.text[self.offset(at) :]
        self.version += 1
        self.server.notify(
            "textDocument/didChange",
            {
                "textDocument": {**self.name, "version": self.version},
                "contentChanges": [{"range": {"start": at, "end": at}, "text": text}],
            },
        )

    def save(self) -> None:
        self.path.write_bytes(self.text.encode())
        self.server.notify("textDocument/didSave", {"textDocument": self.name})

    def diagnostics(self) -> list[Json]:
        """Waits for the next that are published for the present text."""
        published = self.server.wait_for(
            "textDocument/publishDiagnostics",
            lambda p: (
                path_of(p["uri"]) == self.path and p.get("version") == self.version
            ),
        )
        return sorted(
            published["diagnostics"], key=lambda d: self.offset(d["range"]["start"])
        )

    def offset(self, position: Json) -> int:
        before = self.text.split("\n")[: position["line"]]
        return sum(len(line) + 1 for line in before) + int(position["character"])

    def position_after(self, text: str) -> Json:
        lines = self.text[: self.text.index(text) + len(text)].split("\n")
        return {"line": len(lines) - 1, "character": len(lines[-1])}

    def ask(self, method: str, **params: Json) -> Reply:
        return self.server.request(
            f"textDocument/{method}", {"textDocument": self.name, **params}
        )

    def apply(self, edits: list[Json]) -> None:
        text = self.text
        in_order = sorted(edits, key=lambda e: self.offset(e["range"]["start"]))
        for edit in reversed(in_order):
            start, end = (self.offset(edit["range"][at]) for at in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        self.change(text)
