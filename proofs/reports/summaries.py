"""What the text and Markdown reports both say."""

import os
from collections import Counter
from collections.abc import Mapping

from ..kernel.terms import subterms
from ..notation.printer import show
from ..outline import Item, Kind
from ..results import Coverage, Result, Run, Verdict

MEASURABILITY = "All functions and events are taken to be measurable."


def is_listed(result: Result) -> bool:
    """A hypothesis or definition counts as a result only if the document has lost it."""
    return not (result.item.given and result.ok)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def coverage_line(coverage: Coverage) -> str:
    counts = {"tied": coverage.tied, "proved untied": coverage.proved, "quoted": coverage.quoted}
    counts["unchecked"] = len(coverage.unchecked)
    shown = [f"{n} {word}" for word, n in counts.items() if n or word in ("tied", "unchecked")]
    parts = [f"{count(sum(counts.values()), 'formula')}: {', '.join(shown)}"]
    if coverage.unstated:
        given = sum(item.kind is Kind.HYPOTHESIS for item in coverage.unstated)
        hypotheses = f" ({given} {'hypothesis' if given == 1 else 'hypotheses'})" * bool(given)
        parts.append(f"{count(len(coverage.unstated), 'item')} unstated{hypotheses}")
    parts.append("locked" if coverage.locked else "no lock")
    return f"{os.path.basename(coverage.files[0])}: {'; '.join(parts)}"


def summary(run: Run) -> str:
    counts = Counter(result.verdict for result in run.results if is_listed(result))
    words = {Verdict.ERRATUM: "errata"} if counts[Verdict.ERRATUM] > 1 else {}
    return ", ".join(f"{counts[v]} {words.get(v, v)}" for v in Verdict if counts[v])


def point_text(point: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def evidence_rows(result: Result) -> list[tuple[str, str]]:
    """Formulas that show why a result is what it is, each with its label."""
    rows = [("written", show(result.item.written))] if result.item.written else []
    rows += result.details.items()
    if result.counterexample:
        rows.append(("counterexample", point_text(result.counterexample)))
    rows += [("value", f"{term} {value}") for term, value in result.values.items()]
    rows += [("no value", result.subterm)] if result.subterm else []
    rows += [("left open", result.left_open)] if result.left_open else []
    return rows


def definitions_used(result: Result) -> list[Item]:
    """Those that the statement or the hypotheses mention, directly or not."""
    item, used = result.item, []
    terms = [item.term, item.written or item.term, *[h.term for h in result.context.hypotheses]]
    names = {name for term in terms for name in term.free}
    for definition in reversed(result.context.definitions):
        if definition.symbol in names:
            used.append(definition)
            names |= definition.term.free
    return used[::-1]


def mentions(run: Run, *operators: str) -> bool:
    items = run.log.outline.items
    terms = [term for item in items for term in (item.term, item.written) if term]
    return any(part.op in operators for part in subterms(*terms))


def uses_probability(run: Run) -> bool:
    return mentions(
        run, "expect", "probability", "variance", "integrable", "law", "conditional", "joint",
        "entropy", "information", "kl", "tv", "independent",
    )  # fmt: skip


def note_label(item: Item) -> str:
    return "source" if item.kind is Kind.CITATION else "note"
