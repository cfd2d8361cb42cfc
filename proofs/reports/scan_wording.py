"""What each format says of a scan. It shows what is wrong, and counts the rest."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from ..results import Verdict
from .summaries import count, point_text

if TYPE_CHECKING:
    from ..documents.passage import Location
    from ..scanning.findings import Scan, Step

_LONGEST_TEXT = 300


def place_of(place: Location) -> str:
    return f"{place.file}:{place.line}" + (f" (cell {place.cell})" if place.cell else "")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + " ..."


def rows(step: Step) -> list[tuple[str, str]]:
    found = [("formula", _short(step.text))]
    found += [("read as", step.statement)] if step.statement else []
    found += [("given", hypothesis) for hypothesis in step.hypotheses]
    found += [("where", definition) for definition in step.definitions]
    found += [("counterexample", point_text(step.counterexample))] if step.counterexample else []
    found += [("value", f"{term} {value}") for term, value in step.values.items()]
    found += [("right value", step.right_value)] if step.right_value else []
    return found + ([("nearby identity", step.nearby)] if step.nearby else [])


def outcome(step: Step) -> str:
    return f"{step.verdict}: {step.reason}" if step.reason else step.verdict


def summary(scan: Scan) -> str:
    counts = Counter(step.verdict for step in scan)
    shown = [v for v in Verdict if counts[v] or v in (Verdict.PROVED, Verdict.SKIPPED)]
    totals = ", ".join(f"{counts[verdict]} {verdict}" for verdict in shown)
    documents = count(len(scan.documents) - len(scan.errors), "document")
    unread = f"; {len(scan.errors)} could not be read" * bool(scan.errors)
    is_idle = counts[Verdict.SKIPPED] == counts.total()
    word = "FAILED" if not scan.ok else "nothing decided" if is_idle else "nothing refuted"
    return f"{word}: {count(counts.total(), 'step')} in {documents}: {totals}{unread}"


def notes(scan: Scan) -> list[str]:
    return [f"{place_of(place)}: note: {text}" for place, text in scan.notes]


def reasons(scan: Scan) -> list[str]:
    return [f"{number} skipped: {reason}" for reason, number in scan.skipped]
