"""Plays an editor: play_editor.py FOLDER [SERVER OPTIONS] < STEPS.

Each line of STEPS names a method of Editor and its arguments, quoted as in a
shell. The step and what it shows are printed, for FileCheck.
"""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lsp import PATIENCE_SECONDS, Document, Json, Server, path_of

SEVERITIES = {1: "error", 2: "warning", 3: "note", 4: "hint"}


def place(path: Path, where: Json) -> str:
    start = where["range"]["start"]
    return f"{path.name}:{start['line'] + 1}:{start['character'] + 1}"


class Editor:
    def __init__(self, server: Server, folder: Path) -> None:
        self.server = server
        self.folder = folder
        self.document: Document
        self.documents: dict[str, Document] = {}
        self.shown: list[Json] = []

    def _show(self, diagnostics: list[Json]) -> None:
        self.shown = diagnostics
        for d in diagnostics:
            print(
                f"{place(self.document.path, d)}: {SEVERITIES[d['severity']]}:",
                f"{d['message']} [{d.get('code', '')}]",
            )
        print(f"{len(diagnostics)} shown")

    def open(self, name: str) -> None:
        self.document = self.documents[name] = Document(self.server, self.folder / name)
        self._show(self.document.diagnostics())

    def open_and_save(self, name: str) -> None:
        self.document = self.documents[name] = Document(self.server, self.folder / name)
        self.document.save()

    def switch(self, name: str) -> None:
        self.document = self.documents[name]

    def replace(self, old: str, new: str) -> None:
        assert old in self.document.text
        self.document.change(self.document.text.replace(old, new))
        self._show(self.document.diagnostics())

    def insert(self, line: str, text: str) -> None:
        self.document.insert(int(line) - 1, text + "\n")
        self._show(self.document.diagnostics())

    def save(self) -> None:
        self.document.save()

    def look(self) -> None:
        self._show(self.document.diagnostics())

    def fix(self, check: str) -> None:
        """Applies the quick fix of that check's first finding."""
        finding = next(d for d in self.shown if d.get("code") == check)
        actions = self.document.ask(
            "codeAction", range=finding["range"], context={"diagnostics": [finding]}
        )
        action = next(a for a in actions if a.get("kind") == "quickfix")
        (edits,) = action["edit"]["changes"].values()
        self.document.apply(edits)
        self._show(self.document.diagnostics())

    def write(self, name: str) -> None:
        (self.folder / name).write_bytes(self.document.text.encode())

    def run(self, *command: str) -> None:
        subprocess.run(command, cwd=self.folder, check=True)

    def look_until(self, text: str) -> None:
        while not any(text in d["message"] for d in self.shown):
            self._show(self.document.diagnostics())

    def type_until(self, text: str) -> None:
        """Types at the end, as clangd looks for changed files only on an edit."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self.document.change(self.document.text + " ")
            diagnostics = self.document.diagnostics()
            if any(text in d["message"] for d in diagnostics):
                return self._show(diagnostics)
            time.sleep(0.5)
        raise TimeoutError(text)

    def complete(self, after: str) -> None:
        position = self.document.position_after(after)
        items = self.document.ask("completion", position=position)["items"]
        print(*sorted({item["filterText"] for item in items}))

    def _locate(self, method: str, after: str) -> None:
        position = self.document.position_after(after)
        found = self.document.ask(method, position=position, context={})
        print(*sorted(place(path_of(where["uri"]), where) for where in found))

    def definition(self, after: str) -> None:
        self._locate("definition", after)

    def references(self, after: str) -> None:
        self._locate("references", after)

    def refactorings(self, after: str) -> None:
        position = self.document.position_after(after)
        for action in self.document.ask(
            "codeAction",
            range={"start": position, "end": position},
            context={"diagnostics": []},
        ):
            print(action["title"])

    def wait_for_index(self) -> None:
        self.server.wait_for("$/progress", lambda p: p["value"]["kind"] == "end")


def main() -> int:
    folder = Path(sys.argv[1]).resolve()
    command = ["cuda-clangd", "--background-index=false", *sys.argv[2:]]
    with tempfile.TemporaryFile() as log:
        server = Server(command, folder, log)
        editor = Editor(server, folder)
        try:
            for line in sys.stdin:
                if words := shlex.split(line, comments=True):
                    print(">", line.strip())
                    getattr(editor, words[0])(*words[1:])
            return server.close()
        finally:
            server.process.kill()
            log.seek(0)
            sys.stderr.buffer.write(log.read()[-4000:])


if __name__ == "__main__":
    sys.exit(main())
