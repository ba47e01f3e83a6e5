"""Tests a check's messages and fixes with stock clang-tidy and real nvcc.

docs/building.md describes the steps and the options.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import toolkits

DIAGNOSTIC = re.compile(r"(?:(\S.*?):(\d+):(\d+): )?(warning|error|note): ")
DIRECTIVE = re.compile(rb"// *(RUN|CHECK[-A-Za-z0-9_]*)(\{LITERAL\})?:[^\r\n]*")
# In exported YAML, by its depth: a fix on a finding, not one on a note.
OFFERED_FIX = re.compile(r"^ {6}Replacements: *$", re.MULTILINE)


class Failure(Exception):
    pass


@dataclass
class Finding:
    place: tuple[str, int, int]
    is_error: bool
    lines: list[str] = field(default_factory=list)

    def order(self) -> tuple[tuple[str, int, int], str]:
        """As clang-tidy 22 sorts; older ones go by the check's name."""
        return self.place, DIAGNOSTIC.sub("", self.lines[0], count=1)


def parse_findings(output: str) -> list[Finding]:
    """Drops the quoted source, which could hold any text."""
    findings: list[Finding] = []
    for line in output.splitlines():
        if not (match := DIAGNOSTIC.match(line)):
            continue
        if match[4] != "note":
            place = (match[1] or "", int(match[2] or 0), int(match[3] or 0))
            findings.append(Finding(place, match[4] == "error"))
        if findings:
            findings[-1].lines.append(line)
    return findings


def run(*command: str | Path, stdin: str = "") -> subprocess.CompletedProcess[str]:
    print("$", shlex.join(map(str, command)))
    result = subprocess.run(
        command, input=stdin, capture_output=True, text=True, errors="replace"
    )
    print(result.stdout, result.stderr, sep="", end="", flush=True)
    return result


def toolkit_for_parsing(wants_cuda12: bool) -> toolkits.Toolkit:
    toolkit = toolkits.cuda12() if wants_cuda12 else toolkits.default()
    if not toolkit:
        raise Failure("--cuda12 needs 'REQUIRES: cuda12'")
    return toolkit


class Test:
    def __init__(self, args: argparse.Namespace, clang_flags: list[str]) -> None:
        self.args = args
        self.clang_flags = clang_flags
        self.folder: Path = args.folder.absolute()
        self.file: Path = self.folder / args.source.name
        self.is_cuda = self.file.suffix == ".cu"
        self.passes: list[str] = args.passes or ["host"]
        self.toolkit = toolkit_for_parsing(args.cuda12)

    def copy_sources(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        # A CHECK-FIXES line would otherwise match itself.
        self.file.write_bytes(DIRECTIVE.sub(b"//", self.args.source.read_bytes()))
        if (inputs := self.args.source.parent / "Inputs").is_dir():
            shutil.copytree(inputs, self.folder / "Inputs")

    def snapshot(self) -> dict[Path, bytes]:
        files = [self.file, *self.folder.glob("Inputs/**/*")]
        return {file: file.read_bytes() for file in files if file.is_file()}

    def pass_flags(self, side: str) -> list[str]:
        if not self.is_cuda:
            return []
        if side == "host":
            return [*self.toolkit.clang_flags(), "--cuda-host-only"]
        device = ["--cuda-device-only", f"--offload-arch={side}"]
        return [*self.toolkit.clang_flags(), *device]

    def tidy(self, side: str, fix: bool) -> tuple[list[Finding], bool]:
        """Returns the findings, and whether any of them came with a fix."""
        options = dict(self.args.option)
        if self.args.arch:
            options["CudaArchitectures"] = self.args.arch
        config = {"Checks": f"-*,{self.args.check}", "CheckOptions": options}
        exported = self.folder / "fixes.yaml"
        exported.unlink(missing_ok=True)
        result = run(
            "clang-tidy",
            f"-load={os.environ['CUDA_TIDY_PLUGIN']}",
            f"--config={json.dumps(config)}",
            *("--quiet", "--header-filter=.*", f"--export-fixes={exported}"),
            *(["--fix-errors" if self.args.fix_errors else "--fix"] if fix else []),
            *(str(self.file), "--", *self.pass_flags(side), *self.clang_flags),
        )
        findings = parse_findings(result.stdout)
        has_errors = any(finding.is_error for finding in findings)
        if result.returncode not in ((0, 1) if has_errors else (0,)):
            raise Failure(f"clang-tidy ended with status {result.returncode}")
        offers = exported.exists() and OFFERED_FIX.search(exported.read_text("latin1"))
        return findings, bool(offers)

    def match(self, kind: str, text: str, *flags: str) -> bool:
        """Returns false if the test has no directive of this kind."""
        source = self.args.source.read_text("latin1")
        names = [f"CHECK-{kind}-{p}".rstrip("-") for p in self.args.prefix.split(",")]
        tail = r"(-(NEXT|SAME|NOT|DAG|EMPTY|LABEL|COUNT-\d+))?(\{LITERAL\})?:"
        used = ",".join(name for name in names if re.search(name + tail, source))
        if not used:
            return False
        command = ["FileCheck", self.args.source, f"--check-prefixes={used}", *flags]
        if run(*command, "--allow-empty", stdin=text).returncode:
            raise Failure(f"CHECK-{kind} does not match")
        return True

    def check_messages(self) -> bool:
        """Returns whether a fix was offered."""
        runs = [self.tidy(side, fix=False) for side in self.passes]
        union: dict[str, Finding] = {}
        for findings, _ in runs:
            for finding in findings:
                union.setdefault(finding.lines[0], finding)
        ordered = sorted(union.values(), key=Finding.order)
        text = "".join(f"{line}\n" for finding in ordered for line in finding.lines)
        no_other = "--implicit-check-not={{(^|: )(warning|error): }}"
        if not self.match("MESSAGES", text, no_other) and ordered:
            raise Failure("there are findings but no CHECK-MESSAGES")
        return any(offers for _, offers in runs)

    def check_fixes(self, offered: bool) -> None:
        original = self.file.read_bytes()
        for side in self.passes if offered else []:
            self.tidy(side, fix=True)
        fixed = self.file.read_bytes()
        if (
            not self.match("FIXES", fixed.decode(errors="replace"))
            and fixed != original
        ):
            raise Failure("the file was fixed but there is no CHECK-FIXES")

    def check_second_run(self) -> None:
        before = self.snapshot()
        if any(self.tidy(side, fix=True)[1] for side in self.passes):
            raise Failure("a second run still offers a fix")
        if self.snapshot() != before:
            raise Failure("a second run changed the code")

    def compile(self) -> None:
        if not self.is_cuda or not self.args.arch:
            self.nvcc(self.toolkit, [])
            return
        kits = [
            kit for kit in (self.toolkit, toolkits.cuda12(), toolkits.default()) if kit
        ]
        plan: dict[toolkits.Toolkit, list[str]] = {}
        for target in targets_named(self.args.arch, self.toolkit):
            capability = int(target.rstrip("af"))
            if kit := next((k for k in kits if capability in k.capabilities), None):
                plan.setdefault(kit, []).append(target)
            else:
                print(f"no toolkit here compiles for sm_{target}")
        for kit, targets in plan.items():
            self.nvcc(kit, [f"-gencode=arch=compute_{t},code=sm_{t}" for t in targets])

    def nvcc(self, toolkit: toolkits.Toolkit, targets: list[str]) -> None:
        shared = [f for f in self.clang_flags if re.match(r"-[DUI].|-std=c\+\+", f)]
        flags = ["-Wno-deprecated-gpu-targets", *targets, *shared, *self.args.nvcc_flag]
        output = self.folder / "fixed.o"
        if run(toolkit.nvcc, "-c", self.file, "-o", output, *flags).returncode:
            raise Failure("nvcc rejects the code")


def targets_named(arch: str, toolkit: toolkits.Toolkit) -> list[str]:
    """'sm_52,9.0a' gives ['52', '90a']."""
    if arch in ("all", "all-major"):
        known = toolkit.capabilities
        return [str(c) for c in known if arch == "all" or c % 10 == 0 or c == known[0]]
    return re.findall(r"\d+[af]?", arch.replace(".", ""))


def key_and_value(text: str) -> tuple[str, str]:
    key, value = text.split("=", 1)
    return key, value


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("source", type=Path)
    parser.add_argument("check")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--arch")
    parser.add_argument("--pass", dest="passes", action="extend", nargs="+")
    parser.add_argument("--option", action="append", default=[], type=key_and_value)
    parser.add_argument("--prefix", default="")
    parser.add_argument("--cuda12", action="store_true")
    parser.add_argument("--fix-errors", action="store_true")
    parser.add_argument("--no-compile", action="store_true")
    parser.add_argument("--nvcc-flag", action="append", default=[])

    end = words.index("--") if "--" in words else len(words)
    own = iter(words[:end])
    # Argparse takes a separate value that starts with a dash for an option.
    joined = [f"{w}={next(own, '')}" if w == "--nvcc-flag" else w for w in own]
    args = parser.parse_args(joined)
    # A key is the check's own unless it names another, or is global.
    args.option = [
        (key if "." in key or key.startswith("Cuda") else f"{args.check}.{key}", value)
        for key, value in args.option
    ]
    return args, words[end + 1 :]


def main() -> None:
    args, clang_flags = parse_arguments(sys.argv[1:])
    try:
        test = Test(args, clang_flags)
        test.copy_sources()
        offered = test.check_messages()
        test.check_fixes(offered)
        if not args.no_compile:
            test.compile()
        if offered:
            test.check_second_run()
    except (Failure, toolkits.ToolkitError) as failure:
        sys.exit(f"check_tidy: {failure}")


if __name__ == "__main__":
    main()
