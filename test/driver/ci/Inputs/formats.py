"""Reads each output format as its consumer would, on awkward names and text."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes, urljoin

HOSTILE = "a,b: 100%0A\n::error::é #?##[x].cu"
LATIN1 = os.fsdecode(b"caf\xe9.cu")
SAID = "[link](1) <b>*{0}*</b> %0A ##[error] é"
KERNEL = (
    "// first\n"
    "__global__ void k(float *x) { /* {} */ *x = *x * 0.1; }\n"
    "__global__ void s(double *t) { atomicAdd(t, 1.0); atomicAdd(t, 2.0); }\n"
)
WIDE = KERNEL.replace("{}", "é😀")
SOURCES = {
    HOSTILE: WIDE.encode(),
    LATIN1: KERNEL.replace("{}", "éé").encode("latin-1"),
    "sub/crlf.cu": b"\xef\xbb\xbf" + WIDE[9:].replace("\n", "\r\n").encode(),
    "broken.cu": f"#error {SAID}\n".encode(),
}
COLUMN = WIDE.split("\n")[1].index("0.1") + 1
PLACES = {(HOSTILE, 2, COLUMN), ("café.cu", 2, COLUMN), ("sub/crlf.cu", 1, COLUMN)}
FAILED = "cuda-tidy-not-analysed"


def run(*options: str, status: int = 2) -> str:
    line = [sys.argv[1], "--arch=sm_52", *options, *SOURCES, "missing.cu", "--"]
    done = subprocess.run(line, capture_output=True)
    assert done.returncode == status, done.stderr
    assert not re.search(rb"^\s*::|##\[", done.stderr, re.M), done.stderr
    return done.stdout.decode(errors="strict" if "=" in options[0] else "replace")


def check_json() -> set[str]:
    report = json.loads(run("--output-format=json"))
    assert (report["version"], report["analysed"], report["baselined"]) == (1, 3, 0)
    assert [f["file"] for f in report["notAnalysed"]] == ["broken.cu", "missing.cu"]
    assert report["notAnalysed"][0]["message"].endswith(SAID)
    literals = [f for f in report["findings"] if f["check"] == "cuda-double-literal"]
    assert {(f["file"], f["line"], f["column"]) for f in literals} == PLACES
    for finding in literals:
        assert (finding["level"], finding["targets"]) == ("warning", ["sm_52"])
        assert finding["endColumn"] == COLUMN + 3
        assert finding["fix"][0]["text"].endswith("f")
        assert "FP64 runs at" in finding["notes"][0]["message"]
    prints = {f["fingerprint"] for f in report["findings"]}
    assert len(prints) == len(report["findings"]) == 12
    return prints


def check_gitlab(prints: set[str]) -> None:
    issues = json.loads(run("--output-format=gitlab"))
    assert sorted(i["fingerprint"] for i in issues) == sorted(prints)
    seen = {
        (i["check_name"], i["severity"], w["path"], w["lines"]["begin"])
        for i in issues
        for w in [i["location"]]
    }
    assert ("cuda-double-literal", "minor", HOSTILE, 2) in seen
    assert (FAILED, "blocker", "missing.cu", 1) in seen
    assert any(i["description"] == SAID for i in issues)


def check_github() -> None:
    def unescape(text: str, characters: str) -> str:
        for character in characters:
            text = text.replace(f"%{ord(character):02X}", character)
        return text

    commands = []
    for line in run("--output-format=github").splitlines():
        empty, head, message = line.split("::", 2)
        level, _, rest = head.partition(" ")
        assert not empty and level in ("warning", "error"), line
        pairs = (pair.split("=", 1) for pair in rest.split(","))
        fields = {key: unescape(value, "\r\n:,%") for key, value in pairs}
        commands.append({**fields, "level": level, "text": unescape(message, "\r\n%")})
    assert len(commands) == 12
    literals = [c for c in commands if c["title"] == "cuda-double-literal"]
    assert {(c["file"], int(c["line"]), int(c["col"])) for c in literals} == PLACES
    assert all("note: FP64 runs at" in c["text"] for c in literals)
    assert (commands[0]["title"], commands[0]["level"]) == (FAILED, "error")
    assert SAID in commands[0]["text"]


def apply(fixes: list[Any], base: str) -> dict[Path, bytes]:
    edits: dict[Path, set[tuple[int, ...]]] = {}
    texts: dict[tuple[Path, tuple[int, ...]], str] = {}
    for change in (c for fix in fixes for c in fix["artifactChanges"]):
        uri = urljoin(base, change["artifactLocation"]["uri"])
        path = Path(os.fsdecode(unquote_to_bytes(uri.removeprefix("file://"))))
        for replacement in change["replacements"]:
            at = replacement["deletedRegion"]
            key = (at["startLine"], at["startColumn"], at["endLine"], at["endColumn"])
            edits.setdefault(path, set()).add(key)
            texts[path, key] = replacement["insertedContent"]["text"]
    fixed = {}
    for path, regions in edits.items():
        coding = {LATIN1: "latin-1", "crlf.cu": "utf-8-sig"}.get(path.name, "utf-8")
        text = path.read_bytes().decode(coding)
        starts = [0, *(m.end() for m in re.finditer("\n", text))]
        for region in sorted(regions, reverse=True):
            begin, end = (starts[region[i] - 1] + region[i + 1] - 1 for i in (0, 2))
            text = text[:begin] + texts[path, region] + text[end:]
        fixed[path] = text.encode(coding)
    return fixed


def check_sarif(prints: set[str]) -> None:
    Path("out.sarif").write_text(run("--output-format=sarif"))
    (log,) = json.loads(Path("out.sarif").read_text())["runs"]
    results, rules = log["results"], log["tool"]["driver"]["rules"]
    assert {r["partialFingerprints"]["cudaTidy/v1"] for r in results} == prints
    assert all(rules[r["ruleIndex"]]["id"] == r["ruleId"] for r in results)
    (page,) = (r["help"]["markdown"] for r in rules if "literal" in r["id"])
    assert "## Fix safety" in page and ".md" not in page

    (invocation,) = log["invocations"]
    assert invocation["executionSuccessful"] is False
    assert len(invocation["toolExecutionNotifications"]) == 2
    assert [r["ruleId"] for r in results[:2]] == [FAILED, FAILED]
    (said,) = (r["message"] for r in results if r["ruleId"].startswith("clang-"))
    assert said["text"].startswith("[link] (1) <b>*{{0}}*</b>")
    assert said["markdown"].startswith(r"\[link\]\(1\) \<b\>\*{{0}}\*\<\/b\>")

    assert log["columnKind"] == "unicodeCodePoints"
    for result in (r for r in results if r["ruleId"] == "cuda-double-literal"):
        place = result["locations"][0]["physicalLocation"]
        assert place["region"]["startColumn"] == COLUMN
        assert re.fullmatch(r"\w[\w%./]*", place["artifactLocation"]["uri"], re.A)
        assert place["artifactLocation"]["uriBaseId"] == "%SRCROOT%"
        assert "FP64 runs at" in result["relatedLocations"][0]["message"]["text"]

    fixes = [fix for r in results for fix in r.get("fixes", [])]
    fixed = apply(fixes, log["originalUriBaseIds"]["%SRCROOT%"]["uri"])
    assert len(fixed) == 3
    run("--fix")
    for path, text in fixed.items():
        assert path.read_bytes() == text, path


Path("sub").mkdir()
for name, contents in SOURCES.items():
    Path(name).write_bytes(contents)
fingerprints = check_json()
check_gitlab(fingerprints)
check_github()
check_sarif(fingerprints)
