"""Uses the HTML report in a browser, as its reader would."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from browser import Tab, launch

CUDA_TIDY, BROWSER = sys.argv[1:]
DATA = re.compile(r'(<script type="application/json" id="data">)(.*?)(</script>)', re.S)
ATOMIC, RACE = "cuda-atomic-arch-support", "cuda-shared-memory-race"
LITERAL, STOCK = "cuda-double-literal", "modernize-use-nullptr"
ATTACK = "</script><!--<script><img src=x onerror=window.ran=1>&lt;"


def same(actual: object, expected: object) -> None:
    assert actual == expected, f"{actual!r} is not {expected!r}"


def report(*arguments: str, status: int = 0) -> Path:
    line = [CUDA_TIDY, "--output-format=html", *arguments, "--", "nvcc"]
    done = subprocess.run(line, capture_output=True)
    assert done.returncode == status, done.stderr
    page = Path("report.html")
    page.write_text(done.stdout.decode(), encoding="utf-8")
    return page


def data_of(page: Path) -> Any:  # noqa: ANN401
    ((_, text, _),) = DATA.findall(page.read_text(encoding="utf-8"))
    return json.loads(text)


def with_data(page: Path, **changes: object) -> Path:
    """A copy of a page, with data that would take long to provoke."""
    text = json.dumps(data_of(page) | changes).replace("<", r"\u003c")
    html = DATA.sub(lambda m: m[1] + text + m[3], page.read_text(encoding="utf-8"))
    copy = Path("changed.html")
    copy.write_text(html, encoding="utf-8")
    return copy


def check_quiet(tab: Tab) -> None:
    """Nothing but the page was requested, and nothing was refused or thrown."""
    page = tab.evaluate("location.href")
    same([r["request"]["url"] for r in tab.heard("Network.requestWillBeSent")], [page])
    same(tab.heard("Log.entryAdded") + tab.heard("Runtime.exceptionThrown"), [])


def visit(tab: Tab, page: Path) -> None:
    tab.open(page)
    check_quiet(tab)


def choose(tab: Tab, **filters: str) -> list[str]:
    """Sets these filters alone, and gives the check of each finding shown."""
    tab.click("#clear")
    for name, value in filters.items():
        tab.evaluate(f"document.getElementById('{name}').focus()")
        if name == "file":
            tab.call("Input.insertText", text=value)
        else:
            values = f"[...e.options].map(o => o.value).indexOf({json.dumps(value)})"
            (index,) = tab.each(f"#{name}", values)
            assert index > 0, value
            tab.press(*["ArrowDown"] * index)
    return tab.each("article .check")


def diff_of(tab: Tab, finding: str = "article") -> list[str]:
    sign = "({removed: '-', added: '+'}[e.classList[1]] ?? ' ')"
    return tab.each(f"{finding} .diff .row", f"{sign} + e.textContent")


def check_overview(tab: Tab) -> None:
    same(tab.each("h1"), ["5 findings in 4 files"])
    same(tab.each("#facts"), ["4 files analysed for sm_52, sm_86 · 4 fixable"])
    same(tab.each("#unjudged, #pager"), [])
    same(tab.each("#categories b"), ["1", "1", "0", "2", "0", "1"])
    same(tab.each("article .check"), [ATOMIC, RACE, LITERAL, LITERAL, STOCK])
    tab.click("#categories [data-category=slow]")
    same(tab.each("article .check"), [LITERAL, LITERAL])


def check_filters(tab: Tab) -> None:
    same(choose(tab, category="wrong-result"), [RACE])
    same(choose(tab, check=LITERAL), [LITERAL, LITERAL])
    same(choose(tab, file="project/host.cpp"), [STOCK])
    same(choose(tab, file="c.cu"), [ATOMIC])
    same(choose(tab, target="sm_86")[:3], [RACE, LITERAL, LITERAL])
    same(choose(tab, target="sm_52", category="build"), [ATOMIC])
    same(choose(tab, target="sm_86", category="build"), [])
    same(tab.each("#shown"), ["No finding matches these filters."])
    same(len(choose(tab)), 5)


def check_targets(tab: Tab) -> None:
    rows = tab.each("#targets tr", "[...e.cells].slice(0, 3).map(c => c.textContent)")
    same(rows[:2], [["Check", "sm_52", "sm_86"], [ATOMIC, "1", "\N{EN DASH}"]])
    same(rows[2:4], [[RACE, "1", "1"], [LITERAL, "2", "2"]])
    tab.click("#targets [data-category=slow] td:nth-child(3) button")
    same(tab.each("#filters select", "e.value"), ["slow", LITERAL, "sm_86"])
    same(tab.each("#shown"), ["2 findings"])


def check_diffs(tab: Tab) -> None:
    choose(tab, check=LITERAL)
    same(tab.each("article > .code mark"), ["0.1", "0.3"])
    assert "FP64 runs at" in tab.each(".notes li")[0]
    same(
        diff_of(tab, "article:first-child"),
        [
            " __global__ void scale(float *x) {",
            "-  x[0] = x[1] * 0.1 + x[2] * 0.2;",
            "+  x[0] = x[1] * 0.1f + x[2] * 0.2f;",
            "   x[3] = x[4] * 0.3;",
        ],
    )

    # A long fix starts folded. This one covers its whole file.
    choose(tab, check=ATOMIC)
    same(tab.each(".diff", "e.open"), [False])
    tab.click("summary")
    rows, source = diff_of(tab), Path("project/atomic.cu")
    same([r[1:] for r in rows if r[0] != "+"], source.read_text().splitlines())
    subprocess.run([CUDA_TIDY, "--fix", source, "--", "nvcc"], check=True)
    same([r[1:] for r in rows if r[0] != "-"], source.read_text().splitlines())


def check_race(tab: Tab) -> None:
    choose(tab, check=RACE)
    writer, reader = tab.each("figcaption span")
    first = re.fullmatch(r"Thread (\d+) writes", writer)
    assert first, writer
    same(reader, f"Thread {63 - int(first[1])} then reads")
    same(tab.each(".race .here", "e.dataset.line"), ["3", "4"])
    same(tab.each(".notes summary"), ["Suggestion +1 \N{MINUS SIGN}0"])
    same([r for r in diff_of(tab) if r[0] != " "], ["+  __syncthreads();"])

    box = "e.getBoundingClientRect().toJSON()"
    left, right = tab.each("figure", box)
    assert left["top"] == right["top"] and left["right"] <= right["left"]
    tab.emulate(width=360)
    upper, lower = tab.each("figure", box)
    assert upper["bottom"] <= lower["top"]
    choose(tab)
    same(tab.each("html", "e.scrollWidth"), [360])
    tab.emulate()


def check_looped_race(tab: Tab) -> None:
    visit(tab, report("looped.cu"))
    pattern = (
        r"Thread \((\d), (\d)\) reads, in the iteration before"
        r"\|Thread \(\2, \1\) then writes"
    )
    captions = "|".join(tab.each("figcaption span"))
    assert re.fullmatch(pattern, captions), captions


def check_keyboard(tab: Tab, page: Path) -> None:
    visit(tab, page)
    tab.press("Tab", "Enter", "Tab", "ArrowDown")
    same(tab.each("article .check"), [ATOMIC])
    tab.press("Tab", "Tab", "Tab", "Tab", "Enter")
    same(len(tab.each("article")), 5)


def check_looks(tab: Tab, page: Path) -> None:
    colours = "getComputedStyle(e).backgroundColor"
    light = tab.each("body", colours)
    tab.emulate(dark=True)
    assert tab.each("body", colours) != light
    tab.emulate()

    tab.call("Emulation.setScriptExecutionDisabled", value=True)
    tab.open(page)
    (text,) = tab.each("body", "e.innerText")
    assert text.startswith("This report needs JavaScript"), text
    tab.call("Emulation.setScriptExecutionDisabled", value=False)


def check_policy(tab: Tab, page: Path) -> None:
    """Even a fault in the script could not load a file, or make markup of text."""
    visit(tab, page)
    tab.screenshot(Path("picture.png"))
    load = """new Promise(done => Object.assign(new Image(), {
        onload: () => done(true), onerror: () => done(false), src: 'picture.png'}))"""
    same(tab.evaluate(load), False)
    markup = "try { document.body.innerHTML = '<b>' } catch (e) { e.name }"
    same(tab.evaluate(markup), "TypeError")


def check_many(tab: Tab, page: Path) -> None:
    data = data_of(page)
    findings, sources = [], {}
    for copy in range(2000):
        for finding in data["findings"]:
            text = json.dumps(finding).replace('"project/', f'"{copy}/')
            findings.append(json.loads(text))
        for path, lines in data["sources"].items():
            sources[path.replace("project/", f"{copy}/")] = lines
    templates = [{"name": "k", "file": "k.cu", "line": n + 1} for n in range(5000)]
    visit(
        tab,
        with_data(page, findings=findings, sources=sources, uninstantiated=templates),
    )

    def check_shown(text: str) -> None:
        same(tab.each("#shown"), [text])
        assert tab.evaluate("document.querySelectorAll('*').length") < 5000

    check_shown("1 to 25 of 10,000 findings")
    tab.click("#next")
    check_shown("26 to 50 of 10,000 findings")
    same(tab.each("article .place")[0], "25/atomic.cu:2:3")
    tab.evaluate("document.getElementById('page').select()")
    tab.call("Input.insertText", text="999")
    tab.press("Enter")
    check_shown("9,976 to 10,000 of 10,000 findings")
    same(tab.each("#pager button", "e.disabled"), [False, True])
    same(choose(tab, category="slow", target="sm_86"), [LITERAL] * 25)
    check_shown("1 to 25 of 4,000 findings")
    same(choose(tab, file="1999/"), [ATOMIC, RACE, LITERAL, LITERAL, STOCK])
    same(choose(tab, file="7/race.cu"), [RACE])
    same(len(tab.each("#unjudged li")), 10)
    tab.click("#unjudged button")
    same(len(tab.each("#unjudged li")), 50)
    check_quiet(tab)


def check_not_judged(tab: Tab) -> None:
    def check(page: Path, title: str, named: str) -> None:
        visit(tab, page)
        same(tab.each("#unjudged h3"), [title])
        assert named in tab.each("#unjudged li")[0]
        assert tab.each("h1:not(.clean)")[0].endswith("some code was not judged")

    check(report("broken.cu", status=2), "1 file not analysed", "broken.cu")
    check(report("missing.cu", status=2), "1 file not analysed", "missing.cu")
    check(report("recursive.cu"), "1 function not analysed in full", "'sum'")
    title = "1 kernel template that no analysed file instantiates"
    check(report("template.cu"), title, "template.cu:1 unused")
    title = "1 finding left out, in kernels that nothing launches"
    check(report("unlaunched.cu"), title, "Strict")

    visit(tab, report("clean.cu"))
    same(tab.each("h1.clean, h2"), ["No findings"])
    visit(tab, report("--shard=2/2", "clean.cu"))
    same(tab.each("h1:not(.clean)"), ["No file was analysed"])

    report("--write-baseline=baseline.json", "project/scale.cu")
    visit(tab, report("--baseline=baseline.json", "project/scale.cu"))
    same(tab.each("h1"), ["No new findings"])
    assert tab.each("#facts")[0].endswith("2 more in the baseline")


def check_no_place(tab: Tab) -> None:
    config = "{Checks: 'cuda-*', CheckOptions: {cuda-double-math.Strict: perhaps}}"
    page = report(f"--config={config}", "clean.cu")
    (finding,) = data_of(page)["findings"]
    visit(tab, with_data(page, findings=[finding | {"targets": []}]))
    same(choose(tab, target="No target"), ["clang-tidy-config"])
    same(tab.each("article .place, article .code"), [])


def check_hostile_text(tab: Tab) -> None:
    def kernel(comment: str) -> str:
        return f"__global__ void k(float *x) {{ /* {comment} */ *x = *x * 0.1; }}"

    # Each is a name, a comment, the line as drawn where that differs, and a coding.
    cases = [
        (f"{ATTACK}.cu", f'{ATTACK} "@DATA@"', None, "utf-8"),
        ("café.cu", "éé", None, "latin-1"),
        ("😀.cu", "😀é😀\u2028", None, "utf-8-sig"),
        ("reversed.cu", "\u202e\x1b", "<U+202E><U+001B>", "utf-8"),
    ]
    paths = []
    for name, comment, _, coding in cases:
        path = Path(os.fsdecode(name.encode(coding.removesuffix("-sig"))))
        path = Path("odd", path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(f"{kernel(comment)}\r\n// end\r\n".encode(coding))
        paths.append(str(path))
    Path("long.cu").write_text(kernel("x" * 100_000))
    Path("said.cu").write_text(f'#error "{ATTACK}"\n')
    visit(tab, report(*paths, "long.cu", "said.cu", status=2))

    for name, comment, drawn, _ in cases:
        same(choose(tab, file=f"odd/{name}"), [LITERAL])
        line = kernel(drawn or comment)
        column = kernel(comment).index("0.1") + 1
        same(tab.each(".about .place"), [f"odd/{name}:1:{column}"])
        same(tab.each("article > .code .row")[:2], [line, "// end"])
        same(tab.each("article > .code mark"), ["0.1"])
        same(diff_of(tab), [f"-{line}", f"+{line.replace('0.1', '0.1f')}", " // end"])
    choose(tab, file="long.cu")
    same(tab.each("article > .code mark"), ["0.1"])
    assert len(tab.each("article")[0]) < 2000
    choose(tab)
    assert ATTACK in tab.each("#unjudged li")[0]
    assert ATTACK in tab.each("article h3")[0]
    same(tab.evaluate("[document.images.length, document.scripts.length]"), [0, 2])
    same(tab.evaluate("window.ran"), None)
    check_quiet(tab)


with launch(BROWSER) as tab:
    project = report("project")
    visit(tab, project)
    check_overview(tab)
    check_filters(tab)
    check_targets(tab)
    check_diffs(tab)
    check_race(tab)
    check_quiet(tab)
    check_keyboard(tab, project)
    check_looks(tab, project)
    check_policy(tab, project)
    check_many(tab, project)
    check_looped_race(tab)
    check_not_judged(tab)
    check_no_place(tab)
    check_hostile_text(tab)
