"""Scores `scan` on wrong and right passages: python benchmarks/scan_errata.py FILE.jsonl ...

A line has an `id`, a `format`, a `wrong` and a `right` passage, and what it `needs`.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from proofs import scan


def _fails(passage: str, path: Path) -> bool:
    path.write_text(passage, encoding="utf-8")
    return bool(scan(path).failures)


def main(files: list[str]) -> int:
    false_alarms = 0
    for file in files:
        found, missed = 0, []
        for case in map(json.loads, Path(file).read_text(encoding="utf-8").splitlines()):
            with TemporaryDirectory() as folder:
                path = Path(folder, f"passage.{case['format']}")
                wrong, right = _fails(case["wrong"], path), _fails(case["right"], path)
            is_decidable = case["needs"] != "context-only"
            found += wrong and is_decidable
            missed += [case["id"]] * (is_decidable and not wrong)
            if right or (wrong and not is_decidable):
                false_alarms += 1
                print(f"false alarm: {case['id']}")
        print(f"{file}: found {found} of {found + len(missed)}; missed: {', '.join(missed) or '-'}")
    print(f"false alarms: {false_alarms}")
    return 1 if false_alarms else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
