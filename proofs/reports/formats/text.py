"""The report for a terminal: a line an item, then each failure in full, then a summary."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...notation.printer import show, statement_of
from ...results import Report, Result, Run, Verdict
from .. import scan_wording
from ..summaries import (
    MEASURABILITY,
    coverage_line,
    definitions_used,
    evidence_rows,
    note_label,
    point_text,
    summary,
    uses_probability,
)  # fmt: skip
from ..terminal import printable
from . import PLAIN, Options

if TYPE_CHECKING:
    from ...scanning.findings import Scan, Step

_GREEN, _RED, _YELLOW, _DIM, _BOLD = "32", "31", "33", "2", "1"
_COLOURS = {Verdict.PROVED: _GREEN, Verdict.GIVEN: _DIM}
_COLOURS |= dict.fromkeys((Verdict.CITED, Verdict.ERRATUM), _YELLOW)
_WIDEST_NAME = 28


def _painted(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{printable(text)}\x1b[0m" if colour else printable(text)


def _verdict(result: Result, colour: bool, width: int = 0) -> str:
    return _painted(result.verdict.ljust(width), _COLOURS.get(result.verdict, _RED), colour)


def _aligned(rows: list[tuple[str, str]]) -> list[str]:
    width, lines = max(len(label) for label, _ in rows), []
    for i, (label, text) in enumerate(rows):
        repeated = i and rows[i - 1][0] == label
        lines.append(printable(f"    {'' if repeated else label:<{width}}  {text}"))
    return lines


def explanation(result: Result, colour: bool = False) -> str:
    """All that is needed to understand a result, without a rerun."""
    item = result.item
    head = _verdict(result, colour)
    if result.derivation is not None:
        place = f"{result.file}:{result.line}: " if result.file else ""
        head = f"{_painted(place, _BOLD, colour)}{printable(result.step)}: {head}"
    head += printable(f": {result.reason}") if result.reason else ""
    rows = [("corrected" if item.written else "statement", result.statement)]
    rows += [("section", " > ".join(item.section))] if item.section else []
    if result.place and not result.in_document:
        rows.append(("document", f"{result.place.file}:{result.place.line}"))
    if not (result.ok and item.written) and (result.verdict is not Verdict.STALE or result.values):
        rows += [("given", show(hypothesis.term)) for hypothesis in result.context.hypotheses]
        rows += [("where", statement_of(d.term, d.symbol)) for d in definitions_used(result)]
    evidence = evidence_rows(result)
    rows = [*evidence[:1], *rows, *evidence[1:]] if item.written else rows + evidence
    rows += [("rests on", ", ".join(result.rests_on))] if result.citations else []
    rows += [(note_label(item), item.note)] if item.note else []
    return "\n".join([head, *_aligned(rows)])


def _listing(run: Run, colour: bool) -> list[str]:
    lines = [_painted(str(run.log.name), _BOLD, colour)]
    names = [result.step for result in run.results if not result.item.given]
    width = min(max(map(len, names), default=0), _WIDEST_NAME)
    section: tuple[str, ...] = ()
    for result in run.results:
        if result.item not in run.log.outline.contexts and result.in_document:
            continue
        if result.item.section != section:
            section = result.item.section
            lines += ["", _painted(" > ".join(section or [str(run.log.name)]), _BOLD, colour)]
        name = "" if result.item.given else result.step
        text = printable(f"{name:<{width}}  {result.statement}")
        lines.append(f"  {_verdict(result, colour, 9)}  {text}")
    return lines


def _assumed(run: Run, audit: bool) -> list[str]:
    lines = []
    for citation in run.citations:
        source = f" ({citation.source})" if citation.source else ""
        lines.append(f"assumed: {citation.name}{source}")
        lines += [f"    {citation.formula}"] if audit else []
    open_ = run.not_shown_consistent
    if audit:
        for point in run.consistency:
            where = " > ".join(point.section) or run.log.name
            lines += [f"a point for {where}: {point_text(point.point)}"] * bool(point.point)
        lines += [f"not shown consistent: {show(item.term)}" for item in open_]
        if run.log.name is None and run.results[-1].context.hypotheses:
            lines.append("the log of a single claim does not show that its hypotheses can hold")
    elif open_:
        lines.append(f"not shown consistent: {len(open_)} of the hypotheses; the log lists them")
    lines += [MEASURABILITY] * (audit and uses_probability(run))
    if run.coverage:
        lines += [f"warning: {at.file}:{at.line}: {text}" for at, text in run.coverage.warnings]
        lines.append(coverage_line(run.coverage))
    return [printable(line) for line in lines]


def _run(run: Run, colour: bool, audit: bool) -> list[str]:
    if run.log.name is None:
        blocks = [explanation(result, colour) for result in run.results if not result.item.given]
        return [*blocks, "\n".join(_assumed(run, audit))]
    noted = [result for result in run.results if not result.ok or result.item.written]
    noted.sort(key=lambda result: not result.ok)
    blocks = ["\n".join(_listing(run, colour)), *[explanation(result, colour) for result in noted]]
    return [*blocks, "\n".join(_assumed(run, audit))]


def ending(run: Run, colour: bool = False) -> str:
    text = f"{'ok' if run.ok else 'FAILED'}, {summary(run)}"
    name = printable(run.log.name or "claim")
    return f"{name}: {_painted(text, _GREEN if run.ok else _RED, colour)}"


def render(report: Report, options: Options = PLAIN) -> str:
    colour, audit = options
    blocks = [block for run in report.runs for block in _run(run, colour, audit)]
    endings = [ending(run, colour) for run in report.runs if run.log.name is not None]
    return "\n\n".join(filter(None, [*blocks, "\n".join(endings)]))


def step_explanation(step: Step, colour: bool = False) -> str:
    shade = _GREEN if step.verdict is Verdict.PROVED else _YELLOW if step.ok else _RED
    head = _painted(f"{scan_wording.place_of(step.place)}: ", _BOLD, colour)
    head += _painted(scan_wording.outcome(step), shade, colour)
    return "\n".join([head, *_aligned(scan_wording.rows(step))])


def render_scan(scan: Scan, options: Options) -> str:
    steps = [step for step in scan if options.full and step.ok] + scan.failures
    blocks = [step_explanation(step, options.colour) for step in steps]
    last = _painted(scan_wording.summary(scan), _GREEN if scan.ok else _RED, options.colour)
    reasons = [f"{number:>6}  {reason}" for reason, number in scan.skipped]
    blocks += ["\n".join(map(printable, scan_wording.notes(scan)))]
    blocks += ["\n".join(["skipped:"] * bool(reasons) + reasons), last]
    return "\n\n".join(filter(None, blocks))
