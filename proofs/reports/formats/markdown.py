"""The report for a mathematician, which is also the readable form of the proof log."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...citations import Citation
from ...kernel.axioms import AXIOMS
from ...kernel.terms import Term
from ...logs.usage import Usage, usages
from ...notation.printer import readable, show
from ...outline import Item, Kind
from ...results import Consistency, Coverage, Report, Result, Run
from .. import scan_wording
from ..summaries import (
    MEASURABILITY,
    coverage_line,
    evidence_rows,
    mentions,
    note_label,
    point_text,
    summary,
    uses_probability,
)  # fmt: skip
from ..terminal import printable
from . import PLAIN, Options

if TYPE_CHECKING:
    from ...scanning.findings import Scan, Step

TITLE = "# Proof log"
_CONVENTIONS = (
    "Variables are real unless `IsInteger` is assumed of them, and each statement is claimed for "
    "all their values under the hypotheses of its section and of the enclosing ones. "
    "*Proved* means defined and true, by a certificate that the kernel has checked."
)
_ROUNDING = "`Approx(a, b, t)` is a ≈ b with tolerance t, that is, |a - b| ≤ t."
_OUTCOMES = "A random variable is a function of the outcome `omega`, whose law is `Omega`."


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#|$~@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def _code(text: str) -> str:
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _uses(usage: Usage, lemmas: dict[Term, int]) -> list[str]:
    numbers = [lemmas.setdefault(lemma, len(lemmas) + 1) for lemma in usage.lemmas]
    parts = {
        "hypotheses": [_code(show(item.term)) for item in usage.hypotheses],
        "steps": [_escaped(item.name) for item in usage.steps],
        "lemmas": [f"L{number}" for number in sorted(numbers)],
        "axioms": [_escaped(name) for name in usage.axioms],
    }
    return [f"from {kind}: {', '.join(names)}" for kind, names in parts.items() if names]


def _entry(result: Result, usage: Usage | None, lemmas: dict[Term, int]) -> list[str]:
    item = result.item
    if item.given and result.ok:
        verb = "Assume" if item.kind is Kind.HYPOTHESIS else "Define"
        return [f"- {verb} {_code(result.statement)}"]
    details = [_escaped(result.reason)] if result.reason else []
    details += [_escaped(f"at {result.file}:{result.line}")] * result.in_document
    details += [f"{label}: {_code(text)}" for label, text in evidence_rows(result)]
    details += [f"{note_label(item)}: {_escaped(item.note)}"] if item.note else []
    if item.kind is not Kind.CITATION:
        details += _uses(usage, lemmas) if usage else []
        details += [f"rests on: {_escaped(', '.join(result.rests_on))}"] if result.citations else []
    head = f"- **{result.verdict}** {_escaped(result.step)}: {_code(result.statement)}"
    return [head, *[f"  - {detail}" for detail in details]]


def _consistency(point: Consistency) -> list[str]:
    where = _escaped(" > ".join(point.section)) or "At the start"
    at = f" at {_code(point_text(point.point))}" if point.point else ""
    head = f"- {where}: the {'arithmetic ' if point.not_shown else ''}hypotheses hold{at}."
    return [head, *[f"  - not shown consistent: {_code(show(h.term))}" for h in point.not_shown]]


def _assumption(citation: Citation) -> str:
    source = f" ({_escaped(citation.source)})" if citation.source else ""
    return f"- **{_escaped(citation.name)}**{source}: {_code(citation.formula)}"


def _coverage(coverage: Coverage) -> list[str]:
    lines = [_escaped(coverage_line(coverage)), ""]
    lines += [f"- unchecked, line {at.line}: {_code(text)}" for at, text in coverage.unchecked]
    return lines + [f"- unstated {item.kind}: {_escaped(item.name)}" for item in coverage.unstated]


def _part(title: str, lines: list[str]) -> list[str]:
    return ["", f"## {title}", "", *lines] if lines else []


def _notes(run: Run) -> str:
    notes = [_CONVENTIONS, *[_ROUNDING] * mentions(run, "approx")]
    notes += [_OUTCOMES] * any("Omega" in item.term.free for item in run.log.outline.items)
    return " ".join(notes + [MEASURABILITY] * uses_probability(run))


def _entries(run: Run, used: Mapping[Item, Usage], lemmas: dict[Term, int]) -> list[str]:
    lines = [""]
    section: tuple[str, ...] = ()
    if run.log.name is None and not run.results[0].item.given:
        lines += [f"- Assume {_code(show(h.term))}" for h in run.results[0].context.hypotheses]
    for result in run.results:
        if result.item.section != section:
            section = result.item.section
            title = _escaped(" > ".join(section)) or "Outside any section"
            lines += [*[""] * bool(lines[-1]), f"## {title}", ""]
        lines += _entry(result, used.get(result.item), lemmas)
    return lines


def render_run(run: Run) -> str:
    log, lemmas = run.log, dict[Term, int]()  # numbered as the entries use them
    used = usages(log, run.checker, [result.item for result in run.results if result.ok])
    subject = f"{_escaped(log.document)}: " if log.document else ""
    lines = [f"{TITLE} of {_escaped(log.name or 'a claim')}", ""]
    lines += [f"{subject}**{'ok' if run.ok else 'failed'}**, {summary(run)}.", "", _notes(run)]
    lines += _entries(run, used, lemmas)
    lines += _part("Assumed without proof", [_assumption(c) for c in run.citations])
    lines += _part("The document", _coverage(run.coverage) if run.coverage else [])
    lines += _part("Consistency", [line for p in run.consistency for line in _consistency(p)])
    listed = [f"- L{number}: {_code(readable(lemma))}" for lemma, number in lemmas.items()]
    lines += _part("Lemmas, each proved in the log", listed)
    axioms = sorted({name for usage in used.values() for name in usage.axioms})
    listed = [f"- {_escaped(name)}: {_code(' '.join(AXIOMS[name].split()))}" for name in axioms]
    return "\n".join(lines + _part("Axioms named above", listed)) + "\n"


def render(report: Report, options: Options = PLAIN) -> str:
    return "\n".join(map(render_run, report.runs)).rstrip("\n")


def _scanned_steps(steps: list[Step]) -> list[str]:
    lines = []
    for step in steps:
        place, outcome = scan_wording.place_of(step.place), scan_wording.outcome(step)
        lines.append(f"- {_escaped(place)}: {_escaped(outcome)}")
        lines += [f"  - {label}: {_code(text)}" for label, text in scan_wording.rows(step)]
    return lines


def render_scan(scan: Scan, options: Options) -> str:
    notes = [*scan.errors, *scan_wording.notes(scan)]
    lines = ["# Scan", "", f"{_escaped(scan_wording.summary(scan))}."]
    lines += _part("Wrong", _scanned_steps(scan.failures))
    lines += _part("Notes", [f"- {_escaped(note)}" for note in notes])
    lines += _part("Skipped", [f"- {number}: {reason}" for reason, number in scan.skipped])
    lines += _part("Other steps", _scanned_steps([s for s in scan if options.full and s.ok]))
    return "\n".join(lines)
