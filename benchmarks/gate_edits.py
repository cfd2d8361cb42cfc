"""Measures the gate on edited copies of the five documents.

python benchmarks/gate_edits.py [--documents DIR] [--cases FILE.jsonl] [--seed N] [--verbose]
"""

from __future__ import annotations

import argparse
import json
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from gate_mutator import Edit, edits

from proofs.loader import load, shipped
from proofs.results import Result
from proofs.runner import Session
from proofs.settings import Settings


def _cases(file: Path, document: Path) -> Iterator[Edit]:
    text = document.read_text(encoding="utf-8")
    for case in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        if case["document"] == document.name and case["old"] in text:
            first = text.count("\n", 0, text.index(case["old"])) + 1
            lines = range(first, first + case["new"].count("\n") + 1)
            edited = text.replace(case["old"], case["new"], 1)
            summary = f"{case['id']}: {case['old']} → {case['new']}"
            yield Edit(case["kind"], case["expect"] == "fail", edited, lines, summary)


def _faults(session: Session, accept: bool = False) -> list[Result]:
    return [result for result in session.gated(accept).results if result.in_document]


def _outcomes(session: Session, edit: Edit, faults: list[Result]) -> dict[str, bool]:
    """Whether the gate is right, with the lock from before the edit and when asked to accept it."""
    if not edit.breaking:
        return {"harmless: pass": not faults}
    refused = bool(faults and _faults(session, accept=True))
    return {
        "breaking: fail": bool(faults),
        "breaking: fail, naming the line": any(fault.line in edit.lines for fault in faults),
        "breaking: still fail after accept": refused,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(shipped()))
    parser.add_argument("--documents", type=Path, help="default: the write-ups")
    parser.add_argument("--cases", type=Path, help="take the edits from here, not from the mutator")
    parser.add_argument("--count", type=int, default=40, help="edits of each sort, a document")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="list what the gate gets wrong")
    args = parser.parse_args()
    right, total = Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder:
        for name in args.names:
            file = shipped()[name]
            source = (args.documents or file.parent) / f"{name}.md"
            document, lock = Path(folder, source.name), Path(folder, f"{source.name}.lock")
            shutil.copyfile(source, document)
            session = Session(name, load(file)[name], Settings(documents=Path(folder)))
            if faults := _faults(session, accept=True):
                raise SystemExit(f"{source} does not pass as it is:\n{faults[0]}")
            accepted = lock.read_bytes()
            for edit in (
                _cases(args.cases, source) if args.cases else edits(source, args.count, args.seed)
            ):
                lock.write_bytes(accepted)
                document.write_text(edit.text, encoding="utf-8")
                faults = _faults(session)
                outcomes = _outcomes(session, edit, faults)
                right.update(measure for measure, is_right in outcomes.items() if is_right)
                total.update(outcomes.keys())
                if args.verbose and (wrong := [m for m in outcomes if not outcomes[m]]):
                    print(f"not {wrong[0]}: {name}:{edit.lines[0]} {edit.kind} {edit.summary!r}")
                    for fault in faults:
                        print(f"    {fault.line}: {fault.reason}")
    for measure, count in sorted(total.items()):
        print(f"{measure:36}{right[measure]:4} of {count:<4}{right[measure] / count:7.1%}")


if __name__ == "__main__":
    main()
