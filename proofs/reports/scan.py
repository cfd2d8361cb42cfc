"""The report of a scan, in each format. It shows what is wrong, and counts the rest."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

from ..results import Verdict
from .formats.text import BOLD, GREEN, RED, YELLOW, aligned, painted
from .summaries import count, point_text
from .terminal import printable

if TYPE_CHECKING:
    from ..documents.passage import Location
    from ..scanning.findings import Scan, Scanned, Step
    from .phrases import Line

_FORMULAS = ("read as", "given", "nearby identity")
_LONGEST_TEXT = 300


def _at(place: Location) -> str:
    return f"{place.file}:{place.line}" + (f" (cell {place.cell})" if place.cell else "")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + " ..."


def _rows(step: Step) -> list[tuple[str, str]]:
    rows = [("formula", _short(step.text))]
    rows += [("read as", step.statement)] if step.statement else []
    rows += [("given", hypothesis) for hypothesis in step.hypotheses]
    rows += [("where", definition) for definition in step.definitions]
    rows += [("counterexample", point_text(step.counterexample))] if step.counterexample else []
    rows += [("value", f"{term} {value}") for term, value in step.values.items()]
    rows += [("right value", step.right_value)] if step.right_value else []
    return rows + ([("nearby identity", step.nearby)] if step.nearby else [])


def _outcome(step: Step) -> str:
    return f"{step.verdict}: {step.reason}" if step.reason else step.verdict


def _explanation(step: Step, colour: bool = False) -> str:
    shade = GREEN if step.verdict is Verdict.PROVED else YELLOW if step.ok else RED
    head = painted(f"{_at(step.place)}: ", BOLD, colour) + painted(_outcome(step), shade, colour)
    return "\n".join([head, *aligned(_rows(step))])


def _summary(scan: Scan) -> str:
    counts = Counter(step.verdict for step in scan)
    shown = [v for v in Verdict if counts[v] or v in (Verdict.PROVED, Verdict.SKIPPED)]
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in shown)
    documents = count(len(scan.documents) - len(scan.errors), "document")
    unread = f"; {len(scan.errors)} could not be read" * bool(scan.errors)
    is_idle = counts[Verdict.SKIPPED] == counts.total()
    word = "FAILED" if not scan.ok else "nothing decided" if is_idle else "nothing refuted"
    return f"{word}: {count(counts.total(), 'step')} in {documents}: {totals}{unread}"


def _notes(scan: Scan) -> list[str]:
    return [f"{_at(place)}: note: {text}" for place, text in scan.notes]


def _reasons(scan: Scan) -> list[str]:
    return [f"{number} skipped: {reason}" for reason, number in scan.skipped]


def _text(scan: Scan, colour: bool, everything: bool) -> str:
    steps = [step for step in scan if everything and step.ok] + scan.failures
    blocks = [_explanation(step, colour) for step in steps]
    ending = painted(_summary(scan), GREEN if scan.ok else RED, colour)
    reasons = [f"{number:>6}  {reason}" for reason, number in scan.skipped]
    blocks += ["\n".join(map(printable, _notes(scan)))]
    blocks += ["\n".join(["skipped:"] * bool(reasons) + reasons), ending]
    return "\n\n".join(filter(None, blocks))


def _result(step: Step) -> dict[str, object]:
    return {
        "derivation": None,
        "step": step.text,
        "statement": step.statement,
        "verdict": step.verdict,
        "reason": step.reason,
        "counterexample": step.counterexample,
        "rests_on": [],
        "file": step.place.file,
        "line": step.place.line,
        "cell": step.place.cell,
        "section": step.section,
        "hypotheses": step.hypotheses,
        "definitions": step.definitions,
        "values": step.values or None,
        "right_value": step.right_value,
        "nearby": step.nearby,
    }


def _json(scan: Scan) -> str:
    content = {
        "ok": scan.ok,
        "results": list(map(_result, scan)),
        "skipped": dict(scan.skipped),
        "notes": [place._asdict() | {"note": text} for place, text in scan.notes],
        "errors": scan.errors,
    }
    return json.dumps(content, indent=2)


def _github(scan: Scan) -> str:
    from .formats.github import annotation, plain_line

    lines = [
        annotation("error", *step.place[:2], step.verdict, _explanation(step))
        for step in scan.failures
    ]
    lines += [
        annotation("error", document.files[0], None, "not read", printable(document.error))
        for document in scan.documents
        if document.error
    ]
    lines += [annotation("notice", *at[:2], "note", printable(text)) for at, text in scan.notes]
    return "\n".join([*lines, *map(plain_line, [*_reasons(scan), _summary(scan)])])


def _junit(scan: Scan) -> str:
    from .formats.junit import Case, document, suite

    def cases(scanned: Scanned) -> list[Case]:
        found = [Case("(document)", "error", "error", printable(scanned.error or ""))]
        found = found if scanned.error else []
        for number, step in enumerate(scanned.steps, 1):
            outcome = "skipped" if step.skip else "" if step.ok else "failure"
            name = f"step {number}, line {step.place.line}"
            found.append(Case(name, outcome, step.verdict, _explanation(step)))
        return found

    return document(
        suite(each.files[0], cases(each), [f"{_at(at)}: {text}" for at, text in each.notes])
        for each in scan.documents
    )


def _markdown(scan: Scan, everything: bool) -> str:
    from .formats.markdown import code, escaped, part

    def entries(steps: list[Step]) -> list[str]:
        lines = []
        for step in steps:
            lines.append(f"- {escaped(_at(step.place))}: {escaped(_outcome(step))}")
            lines += [f"  - {label}: {code(text)}" for label, text in _rows(step)]
        return lines

    lines = ["# Scan", "", f"{escaped(_summary(scan))}."]
    lines += part("Wrong", entries(scan.failures))
    lines += part("Notes", [f"- {escaped(note)}" for note in [*scan.errors, *_notes(scan)]])
    lines += part("Skipped", [f"- {number}: {reason}" for reason, number in scan.skipped])
    lines += part("Other steps", entries([step for step in scan if everything and step.ok]))
    return "\n".join(lines)


def _html(scan: Scan, everything: bool) -> str:
    from .descriptions import formula
    from .formats.html import part, whole_page
    from .typeset import Typesetter

    setter = Typesetter()

    def entries(steps: list[Step]) -> str:
        blocks = []
        for step in steps:
            lines: list[Line] = [("verdict", [step.verdict, f" {step.reason or ''}"])]
            lines += [(k, [formula(v) if k in _FORMULAS else v]) for k, v in _rows(step)]
            blocks.append(f"<h3>{setter.escaped(_at(step.place))}</h3>{setter.table(lines)}")
        return "\n".join(blocks)

    notes: list[Line] = [("error", [error]) for error in scan.errors]
    notes += [(_at(place), [text]) for place, text in scan.notes]
    body = [
        f"<h1>Scan</h1><p>{setter.escaped(_summary(scan))}.</p>\n",
        part("Wrong", entries(scan.failures)),
        part("Notes", setter.table(notes)),
        part("Skipped", setter.table([(str(n), [str(reason)]) for reason, n in scan.skipped])),
        part("Other steps", entries([step for step in scan if everything and step.ok])),
    ]
    return whole_page("Scan", "".join(body))


def render(scan: Scan, format: str, colour: bool = False, everything: bool = False) -> str:
    """`everything` adds the proved and skipped steps, which JSON and JUnit always have."""
    if format == "text":
        return _text(scan, colour, everything)
    if format in ("markdown", "html"):
        return (_markdown if format == "markdown" else _html)(scan, everything)
    return {"json": _json, "github": _github, "junit": _junit}[format](scan)
