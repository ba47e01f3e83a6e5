"""Prints why each test was skipped, and the totals, from lit's JSON results."""

import json
import sys
from pathlib import Path


def main() -> None:
    passed = failed = skipped = 0
    for test in json.loads(Path(sys.argv[1]).read_text())["tests"]:
        if test["code"] in ("PASS", "FLAKYPASS", "XFAIL"):
            passed += 1
        elif test["code"] in ("UNSUPPORTED", "SKIPPED"):
            skipped += 1
            print(f"skipped {test['name']}: {test['output'].strip() or 'not reached'}")
        elif test["code"] != "EXCLUDED":
            failed += 1
    print(f"{passed} passed, {failed} failed, {skipped} skipped")


if __name__ == "__main__":
    main()
