"""Writes seeded mutants of CUDA sources: the code that an editor sends.

Half of them are broken anywhere. The others get edits that keep the grammar, so
that many compile and reach the analyses whole. Directives are left to the first
half, and `#include` lines to neither, as a missing header ends the parse.
"""

import argparse
import random
import re
from collections.abc import Callable
from pathlib import Path

COMMENT = re.compile(r"^\s*//.*\n|/\*.*?\*/|\s//[^\"\n]*$", re.MULTILINE)
TOKEN = re.compile(
    r"""\#\s*include.*|"(?:\\.|[^"\\\n])*"|\.?\d[\w.]*|\w+|<<<|>>>|->|::|\+\+|--"""
    r"|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\S"
)
STATEMENT = re.compile(r"^  +(?!else|case|default)[\w*(][^{}\n]*;$", re.MULTILINE)
DECLARATION = re.compile(r"\s*(?!return|delete)\w[\w:<>]* [*&]*\w")

TYPES = [
    *("bool", "char", "short", "int", "unsigned", "long", "size_t", "__int128"),
    *("float", "double", "long double", "void", "auto", "float4", "dim3"),
    *("cudaError_t", "cudaStream_t", "struct Incomplete", "int *", "int &"),
]
NUMBERS = [
    *("0", "1", "(-1)", "31", "32", "33", "64", "1024", "0.0", "1e308", "0.5f"),
    *("0x7fffffff", "0xffffffffu", "(-0x7fffffff - 1)", "0x7fffffffffffffff"),
    *("(-0x7fffffffffffffff - 1)", "~0ull", "((__int128)1 << 100)", "sizeof(int)"),
]
OPERATORS = [
    ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^"],
    ["<", "<=", ">", ">=", "==", "!="],
    ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>="],
    ["&&", "||", ","],
]
WRAPPERS = [
    *("if (0) { @ }", "for (;;) { @ }", "do { @ } while (0);", "({ @ });"),
    "for (int i_ = 0; i_ < 3; ++i_) { @ if (i_) continue; else break; }",
    *("switch (1) { case 0: do { @ case 1:; } while (0); }", "[&] { @ }();"),
    *("switch (2) { case 1 ... 3: @ default:; }", "[&](auto) { @ }(0);"),
    *("again_#: @ goto again_#;", "goto in_#; for (;;) { @ in_#:; }"),
    *("{ int r_[2] = {}; for (int e_ : r_) { @ } }", "@ __builtin_unreachable();"),
    *("if constexpr (sizeof(int) > 1) { @ }", "{ int v_ = v_; if (v_ ?: 1) @ }"),
]

Match = re.Match[str]
Edit = Callable[[str, random.Random], str]


def replace(text: str, old: Match, new: str) -> str:
    return text[: old.start()] + new + text[old.end() :]


def tokens(text: str) -> list[Match]:
    return [t for t in TOKEN.finditer(text) if "include" not in t[0]]


def lines(text: str) -> list[Match]:
    return list(re.finditer(r"^(?!#\s*include).+$", text, re.MULTILINE))


def statements(text: str) -> list[Match]:
    return [s for s in STATEMENT.finditer(text) if not DECLARATION.match(s[0])]


def names(text: str) -> list[Match]:
    return [t for t in tokens(text) if t[0].isidentifier()]


def in_statements(pattern: str) -> Callable[[str], list[Match]]:
    wanted = re.compile(pattern)
    return lambda text: [
        found
        for line in STATEMENT.finditer(text)
        for found in wanted.finditer(text, line.start(), line.end())
    ]


def change(
    find: Callable[[str], list[Match]],
    new: Callable[[Match, random.Random], str],
) -> Edit:
    """Replaces one of the pieces that `find` sees."""

    def edit(text: str, rng: random.Random) -> str:
        if not (pieces := find(text)):
            return text
        old = rng.choice(pieces)
        return replace(text, old, new(old, rng))

    return edit


def swap(find: Callable[[str], list[Match]], reach: int = 1) -> Edit:
    """Exchanges two pieces that are at most `reach` apart."""

    def edit(text: str, rng: random.Random) -> str:
        if len(pieces := find(text)) < 2:
            return text
        at = rng.randrange(len(pieces) - 1)
        first, second = pieces[at], rng.choice(pieces[at + 1 : at + 1 + reach])
        return replace(replace(text, second, first[0]), first, second[0])

    return edit


def truncate(text: str, rng: random.Random) -> str:
    last_include = text.find("\n", max(text.rfind("#include"), 0))
    return text[: rng.randint(last_include, len(text))] if last_include >= 0 else text


def other_operator(old: Match, rng: random.Random) -> str:
    return rng.choice(next((kin for kin in OPERATORS if old[0] in kin), [old[0]]))


def wrap(old: Match, rng: random.Random) -> str:
    wrapper = rng.choice(WRAPPERS).replace("#", str(rng.getrandbits(32)))
    return "  " + wrapper.replace("@", old[0].strip())


def types(text: str) -> list[Match]:
    return [t for t in tokens(text) if t[0] in TYPES]


BREAKING = [
    *(change(find, lambda *_: "") for find in (tokens, lines)),
    *(change(find, lambda old, _: f"{old[0]}\n{old[0]}") for find in (tokens, lines)),
    *(swap(find) for find in (tokens, lines)),
    swap(names, reach=8),
    change(names, lambda old, rng: rng.choice(names(old.string))[0]),
    change(types, lambda _, rng: rng.choice(TYPES)),
]
GRAMMATICAL = [
    change(statements, lambda *_: "  ;"),
    change(statements, lambda old, _: f"{old[0]}\n{old[0]}"),
    change(statements, wrap),
    change(statements, wrap),
    change(in_statements(r'(?<![\w."%])\d[\w.]*'), lambda _, rng: rng.choice(NUMBERS)),
    change(in_statements(r"(?<= )[-+*/%&|^<>=!]+(?= )"), other_operator),
    change(
        in_statements(r"(?<!unsigned )\b(int|float|double)\b"),
        lambda _, rng: rng.choice(TYPES[: TYPES.index("void")]),
    ),
]


def mutate(text: str, rng: random.Random, breaks: bool) -> str:
    text = COMMENT.sub("", text)
    for _ in range(rng.randint(1, 8)):
        text = rng.choice(BREAKING if breaks else GRAMMATICAL)(text, rng)
    return truncate(text, rng) if breaks and rng.random() < 1 / 3 else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--output", type=Path, required=True, metavar="FOLDER")
    parser.add_argument("sources", type=Path, nargs="+")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    sources = sorted(options.sources)
    for number in range(options.count):
        source = sources[number // 2 % len(sources)]
        rng = random.Random(f"{options.seed} {number}")
        breaks = number % 2 == 0
        name = f"{'broken' if breaks else 'changed'}-{number}-{source.name}"
        mutant = mutate(source.read_text("utf-8"), rng, breaks)
        (options.output / name).write_text(mutant, "utf-8")


if __name__ == "__main__":
    main()
