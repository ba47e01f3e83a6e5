"""Compares --fix and --diff with the known result on files of random form."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

TIDY, APPLY_REPLACEMENTS = sys.argv[1:]
NAMES = ["plain", "two words", "caf\u00e9", "it's", 'a"b']
# Each before and after its fixes; "@" becomes a number.
PIECES = [
    (b"int *p@ = 0;", b"int *p@ = nullptr;"),
    (b"int  *p@=0, *q@=0;  ", b"int  *p@=nullptr, *q@=nullptr;  "),
    (b"int n@ = 1 + 2 * (3 + 4 * 5);", b"int n@ = 1 + (2 * (3 + (4 * 5)));"),
    (
        b"void f@(int a) {\nif (a)\nf@(0);\n}",
        b"void f@(int a) {\nif (a) {\nf@(0);\n}\n}",
    ),
    (b"/* caf\xe9 */ int *p@ = 0;", b"/* caf\xe9 */ int *p@ = nullptr;"),
    *[(text, text) for text in (b"", b"// \xe9", b"\tint n@;", b"\n" * 5, b"\n" * 6)],
]


def random_file(rng: random.Random) -> list[bytes]:
    pieces = rng.choices(PIECES, k=rng.randint(1, 12))
    start = rng.choice([b"", b"\xef\xbb\xbf"])
    line_end = rng.choice([b"\n", b"\r\n"])
    end = rng.choice([b"", b"\n"])
    texts = []
    for side in (0, 1):
        lines = [p[side].replace(b"@", b"%d" % i) for i, p in enumerate(pieces)]
        texts.append((start + b"\n".join(lines) + end).replace(b"\n", line_end))
    return texts


def run(folder: str, *command: str, text: bytes = b"") -> bytes:
    return subprocess.run(
        command, cwd=folder, input=text, stdout=subprocess.PIPE, check=True
    ).stdout


def main() -> None:
    rng = random.Random(1)
    files = {f"{rng.choice(NAMES)}{i}.cpp": random_file(rng) for i in range(30)}
    Path("fix").mkdir()
    for name, (before, _) in files.items():
        Path("fix", name).write_bytes(before)
    for folder in ("git", "patch", "export"):
        shutil.copytree("fix", folder)

    patch = run("fix", TIDY, "--diff", *files, "--")
    run("fix", TIDY, "--fix", *files, "--")
    run("git", "git", "init", "--quiet")
    run("git", "git", "apply", "--whitespace=nowarn", text=patch)
    run("patch", "patch", "-p1", "--binary", "--fuzz=0", text=patch)
    run("export", TIDY, "--export-fixes=fixes.yaml", *files, "--")
    run("export", APPLY_REPLACEMENTS, ".")
    for folder in ("fix", "git", "patch", "export"):
        for name, (_, after) in files.items():
            found = Path(folder, name).read_bytes()
            assert found == after, (folder, name, found, after)


main()
