"""The report for a mathematician, which is also the readable form of the proof log."""

import re

from ...citations import Citation
from ...kernel.axioms import AXIOMS
from ...kernel.terms import Term
from ...logs.usage import Usage, usages
from ...notation.printer import readable, show
from ...outline import Kind
from ...results import Consistency, Coverage, Report, Result, Run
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

TITLE = "# Proof log"
_CONVENTIONS = (
    "Variables are real unless `IsInteger` is assumed of them, and each statement is claimed for "
    "all their values under the hypotheses of its section and of the enclosing ones. "
    "*Proved* means defined and true, by a certificate that the kernel has checked."
)
_ROUNDING = "`Approx(a, b, t)` is a ≈ b with tolerance t, that is, |a - b| ≤ t."
_OUTCOMES = "A random variable is a function of the outcome `omega`, whose law is `Omega`."


def escaped(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>&#|$~@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))


def code(text: str) -> str:
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _uses(usage: Usage, lemmas: dict[Term, int]) -> list[str]:
    numbers = [lemmas.setdefault(lemma, len(lemmas) + 1) for lemma in usage.lemmas]
    parts = {
        "hypotheses": [code(show(item.term)) for item in usage.hypotheses],
        "steps": [escaped(item.name) for item in usage.steps],
        "lemmas": [f"L{number}" for number in sorted(numbers)],
        "axioms": [escaped(name) for name in usage.axioms],
    }
    return [f"from {kind}: {', '.join(names)}" for kind, names in parts.items() if names]


def _entry(result: Result, usage: Usage | None, lemmas: dict[Term, int]) -> list[str]:
    item = result.item
    if item.given and result.ok:
        verb = "Assume" if item.kind is Kind.HYPOTHESIS else "Define"
        return [f"- {verb} {code(result.statement)}"]
    details = [escaped(result.reason)] if result.reason else []
    details += [escaped(f"at {result.file}:{result.line}")] * result.in_document
    details += [f"{label}: {code(text)}" for label, text in evidence_rows(result)]
    details += [f"{note_label(item)}: {escaped(item.note)}"] if item.note else []
    if item.kind is not Kind.CITATION:
        details += _uses(usage, lemmas) if usage else []
        details += [f"rests on: {escaped(', '.join(result.rests_on))}"] if result.citations else []
    head = f"- **{result.verdict}** {escaped(result.step)}: {code(result.statement)}"
    return [head, *[f"  - {detail}" for detail in details]]


def _consistency(point: Consistency) -> list[str]:
    where = escaped(" > ".join(point.section)) or "At the start"
    at = f" at {code(point_text(point.point))}" if point.point else ""
    head = f"- {where}: the {'arithmetic ' if point.not_shown else ''}hypotheses hold{at}."
    return [head, *[f"  - not shown consistent: {code(show(h.term))}" for h in point.not_shown]]


def _assumption(citation: Citation) -> str:
    source = f" ({escaped(citation.source)})" if citation.source else ""
    return f"- **{escaped(citation.name)}**{source}: {code(citation.formula)}"


def _coverage(coverage: Coverage) -> list[str]:
    lines = [escaped(coverage_line(coverage)), ""]
    lines += [f"- unchecked, line {at.line}: {code(text)}" for at, text in coverage.unchecked]
    return lines + [f"- unstated {item.kind}: {escaped(item.name)}" for item in coverage.unstated]


def part(title: str, lines: list[str]) -> list[str]:
    return ["", f"## {title}", "", *lines] if lines else []


def render_run(run: Run) -> str:
    log = run.log
    used = usages(log, run.checker, [result.item for result in run.results if result.ok])
    subject = f"{escaped(log.document)}: " if log.document else ""
    notes = [_CONVENTIONS, *[_ROUNDING] * mentions(run, "approx")]
    notes += [_OUTCOMES] * any("Omega" in item.term.free for item in log.outline.items)
    notes += [MEASURABILITY] * uses_probability(run)
    lines = [f"{TITLE} of {escaped(log.name or 'a claim')}", ""]
    lines += [
        f"{subject}**{'ok' if run.ok else 'failed'}**, {summary(run)}.",
        "",
        " ".join(notes),
        "",
    ]
    section: tuple[str, ...] = ()
    lemmas: dict[Term, int] = {}
    if log.name is None and not run.results[0].item.given:
        lines += [f"- Assume {code(show(h.term))}" for h in run.results[0].context.hypotheses]
    for result in run.results:
        if result.item.section != section:
            section = result.item.section
            title = escaped(" > ".join(section)) or "Outside any section"
            lines += [*[""] * bool(lines[-1]), f"## {title}", ""]
        lines += _entry(result, used.get(result.item), lemmas)
    axioms = sorted({name for usage in used.values() for name in usage.axioms})
    lines += part("Assumed without proof", [_assumption(c) for c in run.citations])
    lines += part("The document", _coverage(run.coverage) if run.coverage else [])
    lines += part("Consistency", [line for p in run.consistency for line in _consistency(p)])
    lines += part(
        "Lemmas, each proved in the log",
        [f"- L{n}: {code(readable(t))}" for t, n in lemmas.items()],
    )
    lines += part(
        "Axioms named above",
        [f"- {escaped(a)}: {code(' '.join(AXIOMS[a].split()))}" for a in axioms],
    )
    return "\n".join(lines) + "\n"


def render(report: Report) -> str:
    return "\n".join(map(render_run, report.runs)).rstrip("\n")
