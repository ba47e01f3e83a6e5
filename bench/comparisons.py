"""The benchmark's comparisons. Each prints its lines, and measures what it lacks."""

import difflib
import random
import statistics
from collections.abc import Sequence
from functools import cached_property

from commands import Entry, every_pass
from contenders import EDIT_NAME, BenchError, Contenders, seconds_in_checks
from timing import Cost, measure_all


def sample(files: Sequence[str], count: int | None, seed: int) -> list[str]:
    if count is None or count >= len(files):
        return list(files)
    return sorted(random.Random(seed).sample(files, count))


def show(label: str, text: str) -> None:
    print(f"{label:<26}{text}", flush=True)


def times(theirs: float, ours: float) -> str:
    return f"{theirs / ours:.2f}x"


def show_speed(label: str, rival: str, theirs: Cost, ours: Cost, files: int) -> None:
    wall, cpu = times(theirs.wall, ours.wall), times(theirs.cpu, ours.cpu)
    show(label, f"{wall} wall, {cpu} CPU")
    for name, cost in ((rival, theirs), ("cuda-tidy", ours)):
        show(
            f"  {name}",
            f"{cost.wall:.3f} s wall, {cost.cpu:.3f} s CPU, "
            f"failed on {cost.failed_files} of {files} files",
        )


class Comparisons:
    def __init__(
        self,
        tools: Contenders,
        entries: Sequence[Entry],
        files: Sequence[str],
        edited: Sequence[str],
        few: Sequence[str],
    ) -> None:
        self.tools, self.entries = tools, entries
        self.files, self.edited, self.few = files, edited, few
        self.cache = f"--cache-dir={tools.new_folder()}"
        self.profiles = tools.new_folder()
        self.answers_agree = True

    def entries_of(self, files: Sequence[str]) -> list[Entry]:
        wanted = set(files)
        return [entry for entry in self.entries if entry.file in wanted]

    def from_empty_cache(self, files: Sequence[str]) -> Cost:
        return self.tools.run_cuda_tidy(files, f"--cache-dir={self.tools.new_folder()}")

    @cached_property
    def baseline(self) -> Cost:
        # A check is timed once a file, so the profile costs the baseline nothing.
        return self.tools.run_stock(self.entries_of(self.files), profiles=self.profiles)

    @cached_property
    def cold_run(self) -> Cost:
        return self.tools.run_cuda_tidy(self.files, self.cache)

    @cached_property
    def warm_run(self) -> Cost:
        _ = self.cold_run
        return self.tools.run_cuda_tidy(self.files, self.cache)

    @cached_property
    def cold_run_of_few(self) -> Cost:
        return self.from_empty_cache(self.few)

    def cold(self) -> None:
        count = len(self.files)
        show_speed("empty cache", "baseline", self.baseline, self.cold_run, count)

    def warm(self) -> None:
        count = len(self.files)
        show_speed("nothing changed", "baseline", self.baseline, self.warm_run, count)

    def edit(self) -> None:
        _ = self.cold_run
        runs = []
        for file in self.edited:
            overlay = self.tools.edit(file)
            theirs = self.tools.run_stock(self.entries_of([file]), overlay)
            ours = self.tools.run_cuda_tidy([file], self.cache, overlay)
            runs.append((file, theirs, ours))
        # A tool that gives up early would look fast.
        good = [(t, o) for _, t, o in runs if not t.failed_files + o.failed_files]
        wall = [theirs.wall / ours.wall for theirs, ours in good]
        cpu = [theirs.cpu / ours.cpu for theirs, ours in good]
        for name, pick in (("median", statistics.median), ("worst", min)):
            show(
                f"one file edited, {name}",
                f"{pick(wall):.2f}x wall, {pick(cpu):.2f}x CPU"
                if good
                else "no file that both tools analysed",
            )
        for file, theirs, ours in runs:
            costs = ", ".join(
                f"{name} failed" if cost.failed_files else f"{name} {cost.cpu:.3f} s"
                for name, cost in (("baseline", theirs), ("cuda-tidy", ours))
            )
            print(f"  {costs}: {file}")
            if EDIT_NAME in theirs.output and EDIT_NAME not in ours.output:
                print("  cuda-tidy missed the finding in that edit")
                self.answers_agree = False

    def floor(self) -> None:
        ratios = []
        for file in self.edited:
            entries = self.entries_of([file])[:1]
            theirs = self.tools.run_stock(entries, self.tools.edit(file))
            least = self.tools.run_floor(entries[0])
            if not theirs.failed_files + least.failed_files:
                ratios.append(theirs.cpu / least.cpu)
        show(
            "floor of one pass",
            f"median {statistics.median(ratios):.2f}x, worst {min(ratios):.2f}x CPU"
            if ratios
            else "no file that both tools parsed",
        )

    def checks(self) -> None:
        baseline = self.baseline
        cpu = seconds_in_checks(self.profiles)
        if not any(self.profiles.rglob("*.json")):
            raise BenchError("clang-tidy stored no profile")
        show(
            "the checks' own time",
            f"{cpu / baseline.cpu:.2%} of the baseline's CPU time ({cpu:.3f} s)",
        )

    def memory(self) -> None:
        theirs, ours = self.baseline.memory, self.cold_run.memory
        show(
            "peak memory of a worker",
            f"{times(ours, theirs)} the baseline's "
            f"({ours >> 20} MB against {theirs >> 20} MB)",
        )

    def same(self) -> None:
        plain = self.tools.run_cuda_tidy(self.files, "--no-cache", "--every-pass")
        for name, run in (("cold", self.cold_run), ("warm", self.warm_run)):
            expected, found = (
                [*cost.output.splitlines(), f"{cost.failed_files} not analysed"]
                for cost in (plain, run)
            )
            agree = expected == found
            show(
                f"findings, {name} run",
                f"{'equal to' if agree else 'DIFFERENT from'} --no-cache --every-pass "
                f"({run.output.count(': warning: ')} warnings)",
            )
            for line in difflib.unified_diff(
                expected, found, "no shortcuts", name, n=0, lineterm=""
            ):
                print(f"  {line}")
            self.answers_agree &= agree

    def passes(self) -> None:
        passes = [p for entry in self.entries_of(self.few) for p in every_pass(entry)]
        theirs, ours = self.tools.run_stock(passes), self.cold_run_of_few
        rival = f"clang-tidy, {len(passes)} passes"
        show_speed("clang-tidy once a pass", rival, theirs, ours, len(self.few))

    def nvcc(self) -> None:
        calls = self.tools.nvcc_calls(self.few)
        files = sorted({call.file for call in calls})
        if not files:
            show("nvcc compiling", "nvcc compiles none of the sample")
            return
        theirs = measure_all(calls, self.tools.jobs)
        is_whole = len(files) == len(self.few)
        ours = self.cold_run_of_few if is_whole else self.from_empty_cache(files)
        show_speed("nvcc compiling", "nvcc", theirs, ours, len(files))
