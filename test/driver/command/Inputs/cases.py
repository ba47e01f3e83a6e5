"""Makes a project in the current folder from the cases in a file.

A case is a line `CONDITION :: COMMAND`. Its source file, a.cu, a.cpp or a.c in
the command, stops with #error unless the preprocessor finds CONDITION true.
"""

import json
import re
import sys
from pathlib import Path

SOURCE = """\
#define MATCH(x, y, a, b, c, ...) (a == x && b == y && c == 0)
#define EXPAND(...) MATCH(__VA_ARGS__)
#define TARGETS(x, y) EXPAND(x, y, __CUDA_ARCH_LIST__, 0, 0, 0)
#if !({condition})
#error the case does not hold
#endif
"""


def main() -> None:
    entries = []
    for number, line in enumerate(Path(sys.argv[1]).read_text().splitlines(), 1):
        if not line or line.startswith("#"):
            continue
        condition, command = line.split(" :: ")
        name = re.findall(r"\ba\.(?:cu|cpp|c)\b", command)[0]
        source = Path(f"line{number}{Path(name).suffix}")
        source.write_text(SOURCE.format(condition=condition))
        command = command.replace(name, source.name)
        entries.append({"directory": ".", "file": source.name, "command": command})
    Path("compile_commands.json").write_text(json.dumps(entries))


if __name__ == "__main__":
    main()
