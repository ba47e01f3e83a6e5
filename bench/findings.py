#!/usr/bin/env python3
"""Shows which findings a change to cuda-tidy added and removed.

Each side is a program, which is run on every database, or a saved JSON report of
the same sources, made in the same current folder. Options after -- go to both
programs. The exit status is 1 if the findings differ, and 2 if a file was not
analysed or the sides cannot be compared.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from commands import read_database

Json = dict[str, Any]

NOT_ANALYSED = "cuda-tidy-not-analysed"
OUTCOMES = ("added", "removed", "changed", "undecided")


class Incomparable(Exception):
    pass


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    column: int
    check: str
    message: str
    # Its own edits and those of its notes, as JSON.
    fixes: str

    @staticmethod
    def of(item: Json) -> "Finding":
        fixes = [item["fix"], *(note["fix"] for note in item["notes"] if note["fix"])]
        place = item.get("file", ""), item.get("line", 0), item.get("column", 0)
        return Finding(*place, item["check"], item["message"], json.dumps(fixes))

    def place(self) -> "Finding":
        return replace(self, message="", fixes="")

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return f"{place}{self.message} [{self.check}]"


@dataclass(frozen=True)
class Side:
    findings: set[Finding]
    # The reason for each file that was not analysed.
    failures: dict[str, str]
    files: int

    @staticmethod
    def of(report: Json) -> "Side":
        items = [item for item in report["findings"] if item["check"] != NOT_ANALYSED]
        failures = {item["file"]: item["message"] for item in report["notAnalysed"]}
        files = report["analysed"] + len(report["notAnalysed"])
        return Side({Finding.of(item) for item in items}, failures, files)


@dataclass(frozen=True, order=True)
class Difference:
    finding: Finding
    outcome: str
    detail: str = ""


def parse_report(text: bytes, origin: str) -> Json:
    try:
        report: Json = json.loads(text)
        if report["version"] != 1:
            raise Incomparable(f"{origin} has the unknown version {report['version']}")
        if report["baselined"]:
            raise Incomparable(f"a baseline hides findings from {origin}")
        Side.of(report)
    except (ValueError, KeyError, TypeError) as error:
        raise Incomparable(f"{origin} is not a JSON report of cuda-tidy") from error
    return report


def analyse(program: Path, database: Path, options: list[str]) -> Json:
    command = [str(program.absolute()), "-p", str(database.parent), *options]
    run = subprocess.run([*command, "--output-format=json"], capture_output=True)
    origin = f"the run of {program} on {database}"
    report = parse_report(run.stdout, origin) if run.stdout else None
    if report is None or (run.returncode not in (0, 1) and not report["notAnalysed"]):
        reason = run.stderr.decode(errors="replace").rstrip()
        raise Incomparable(f"{origin} ended with status {run.returncode}\n{reason}")
    return report


def merge(reports: list[Json]) -> Json:
    return {
        "version": 1,
        "analysed": sum(report["analysed"] for report in reports),
        "baselined": 0,
        "notAnalysed": [item for report in reports for item in report["notAnalysed"]],
        "findings": [item for report in reports for item in report["findings"]],
    }


def report_of(side: Path, databases: list[Path], options: list[str]) -> Json:
    if side.suffix == ".json":
        return parse_report(side.read_bytes(), str(side))
    if not databases:
        raise Incomparable(f"{side} needs a database to run on")
    return merge([analyse(side, database, options) for database in databases])


def sources_of(database: Path) -> set[str]:
    try:
        return {os.path.realpath(entry.file) for entry in read_database(database)}
    except (ValueError, KeyError, TypeError) as error:
        raise Incomparable(f"{database} is not a compilation database") from error


def differences(before: Side, after: Side) -> Iterator[Difference]:
    gone = defaultdict(list)
    for old in sorted(before.findings - after.findings):
        gone[old.place()].append(old)
    for new in sorted(after.findings - before.findings):
        if same_place := gone[new.place()]:
            old = same_place.pop(0)
            was = "another fix" if old.message == new.message else old.message
            yield Difference(new, "changed", f"\n  before: {was}")
        else:
            yield Difference(new, "added")
    for same_place in gone.values():
        yield from (Difference(old, "removed") for old in same_place)


def may_be_due_to_failure(
    file: str, before: Side, after: Side, sources: set[str]
) -> bool:
    if file in before.failures or file in after.failures:
        return True
    # A report does not say who includes a header, so any file that one side lost may.
    is_source = os.path.realpath(file) in sources
    return not is_source and before.failures.keys() != after.failures.keys()


def undecided(difference: Difference) -> Difference:
    sides = {"added": " (only after)", "removed": " (only before)"}
    detail = sides.get(difference.outcome, difference.detail)
    return Difference(difference.finding, "undecided", detail)


def print_counts(before: Side, after: Side, found: list[Difference]) -> None:
    columns = {
        "before": Counter(finding.check for finding in before.findings),
        "after": Counter(finding.check for finding in after.findings),
    }
    for outcome in OUTCOMES:
        checks = (d.finding.check for d in found if d.outcome == outcome)
        columns[outcome] = Counter(checks)
    rows = [["check", *columns]]
    for check in sorted(columns["before"] | columns["after"]):
        rows.append([check, *(str(counts[check]) for counts in columns.values())])
    rows.append(["total", *(str(counts.total()) for counts in columns.values())])
    width = max(len(row[0]) for row in rows) + 1
    for name, *cells in rows:
        print(name.ljust(width) + "".join(cell.rjust(11) for cell in cells))


def compare(before: Side, after: Side, sources: set[str]) -> int:
    if before.files != after.files:
        counts = f"{before.files} before, {after.files} after"
        raise Incomparable(f"the sides cover different numbers of files: {counts}")
    found = [
        undecided(d)
        if may_be_due_to_failure(d.finding.file, before, after, sources)
        else d
        for d in sorted(differences(before, after))
    ]
    for difference in found:
        print(f"{difference.outcome}: {difference.finding}{difference.detail}")
    if found:
        print()
    print_counts(before, after, found)
    for name, side in ("before", before), ("after", after):
        for file, reason in sorted(side.failures.items()):
            print(f"not analysed {name}: {file}: {reason}")
    return 2 if before.failures or after.failures else 1 if found else 0


def database_at(text: str) -> Path:
    path = Path(text)
    path = path / "compile_commands.json" if path.is_dir() else path
    if path.name != "compile_commands.json" or not path.is_file():
        raise argparse.ArgumentTypeError(f"no compile_commands.json at '{text}'")
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for side in "before", "after":
        parser.add_argument(side, type=Path, help="a cuda-tidy, or a .json report")
    parser.add_argument(
        "databases", type=database_at, nargs="*", help="each a database or its folder"
    )
    parser.add_argument("--save", type=Path, help="where to keep the report of 'after'")
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    given, options = parser.parse_intermixed_args(words[:end]), words[end + 1 :]

    try:
        sources = {file for path in given.databases for file in sources_of(path)}
        before = report_of(given.before, given.databases, options)
        after = report_of(given.after, given.databases, options)
        if given.save:
            given.save.write_text(json.dumps(after, indent=2) + "\n", "utf-8")
        return compare(Side.of(before), Side.of(after), sources)
    except (Incomparable, OSError) as error:
        print(f"{parser.prog}: error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
