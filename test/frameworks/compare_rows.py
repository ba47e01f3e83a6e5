"""Prints the names of Frameworks.def that `clang -ast-list` has not listed."""

import re
import sys
from pathlib import Path

# These rows name parameters, which clang lists without a scope.
PARAMETERS = {"Shape", "Storage", "Input", "ValidCount", "BlockSide", "WarpWidth"}


def plain(name: str) -> str:
    """Without template arguments, and the inline namespaces of versions."""
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return re.sub(r"\b(CUB|THRUST)_\d\w*::", "", name)


def main() -> int:
    rows, listed = (Path(name).read_text("utf-8") for name in sys.argv[1:])
    declared = {plain(name) for name in set(listed.splitlines())}
    last_parts = {name.rpartition("::")[2] for name in declared}
    missing = []
    joined = re.sub(r'"\s*"', "", rows)
    found = re.findall(r'FRAMEWORK\((\w+),\s*"([^"]*)",\s*"([^"]*)"\)', joined)
    for role, scopes, names in found:
        prefixes = ["" if scope == "::" else f"{scope}::" for scope in scopes.split()]
        if names == "*":
            unknown = [scope for scope in scopes.split() if scope not in declared]
        elif role in PARAMETERS:
            unknown = [name for name in names.split() if name not in last_parts]
        else:
            unknown = [
                name
                for name in names.split()
                if not any(prefix + name in declared for prefix in prefixes)
            ]
        missing += [f"{role}: {name}" for name in unknown]
    print(*missing, f"{len(found)} rows", sep="\n")
    return 1 if missing or len(found) != rows.count("FRAMEWORK(") else 0


if __name__ == "__main__":
    sys.exit(main())
