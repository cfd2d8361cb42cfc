"""What is said of a result, and of each answer to a question about one, as labelled phrases."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from flint import fmpq

from ..kernel.errors import Rejected
from ..kernel.syntax import read
from ..kernel.terms import TRUE, Term, eq, fill, make, var
from ..notation.printer import fresh_name
from ..outline import Item, Kind
from ..results import Result, Run, Verdict
from .author_notation import numeral
from .chains import chained
from .dependencies import Dependencies
from .phrases import Line, Name, Phrase, joined
from .proof_sketch import in_words
from .summaries import coverage_line, definitions_used, note_label

if TYPE_CHECKING:
    from ..documents.passage import Location
    from ..explore.constants import Threshold
    from ..explore.points import Point
    from ..explore.step import Needs, Uses


def formula(text: str) -> Term | str:
    """Results hold some formulas as text."""
    try:
        return read(text, "?")
    except Rejected:
        return text


def _labelled(label: str, phrases: Iterable[Phrase]) -> list[Line]:
    return [("" if i else label, phrase) for i, phrase in enumerate(phrases)]


def statement(item: Item) -> Phrase:
    if item.kind is not Kind.DEFINITION:
        return [item.term]
    term, parameters = item.term, []
    while term.op == "lambda":
        parameters.append(var(fresh_name(term.value or "x", term.free)))
        term = fill(term.args[0], parameters[-1])
    head = make("call" if parameters else "var", *parameters, value=item.symbol)
    return [head, " := ", term]


def stated(result: Result) -> Phrase:
    """A finding in a document may have only words for its statement."""
    return [result.statement] if result.item.term is TRUE else statement(result.item)


def place(location: Location) -> str:
    """Without folders, which mean nothing to another reader."""
    return f"{os.path.basename(location.file)}, line {location.line}"


def _hypotheses(label: str, items: Iterable[Item]) -> list[Line]:
    phrase = joined([[term] for _, term in chained(items)], ", ")
    return [(label, phrase)] if phrase else []


def assignments(point: Mapping[str, str]) -> Phrase:
    parts: list[Phrase] = []
    for name, text in point.items():
        value = formula(text)
        is_value = isinstance(value, Term) and value.sort == "v"
        parts.append([eq(var(name), value)] if is_value else [var(name), " = ", value])
    return joined(parts)


def _values(values: Mapping[str, str]) -> list[Line]:
    return _labelled("there", [[formula(term), f" {value}"] for term, value in values.items()])


def proof(result: Result, dependencies: Dependencies) -> Phrase:
    sentences = in_words(result, dependencies)
    return joined([[*sentence, "."] for sentence in sentences], " ")


def evidence(result: Result) -> list[Line]:
    """Why a result fails, or what else a reader must know of it."""
    item, lines = result.item, list[Line]()
    lines += [("written", [item.written])] if item.written else []
    lines += [("reason", [result.reason])] if result.reason else []
    lines += [("at", [place(result.place)])] if result.place and result.in_document else []
    lines += [(label, [text]) for label, text in result.details.items()]
    if result.counterexample:
        lines.append(("counterexample", assignments(result.counterexample)))
    lines += _values(result.values)
    lines += [("no value", [formula(result.subterm)])] if result.subterm else []
    lines += [("left open", [formula(result.left_open)])] if result.left_open else []
    lines += [(note_label(item), [item.note])] if item.note else []
    if result.citations and item.kind is not Kind.CITATION:
        lines.append(("rests on", joined([[Name(name)] for name in result.rests_on])))
    return lines


def result_lines(result: Result) -> list[Line]:
    """A result on its own, with its context."""
    name: Phrase = [] if result.derivation is None else [" ", Name(result.step)]
    lines: list[Line] = [("verdict", [result.verdict, *name])]
    lines.append(("corrected" if result.item.written else "statement", stated(result)))
    if result.item.given:
        return lines + evidence(result)
    lines += _hypotheses("given", result.context.hypotheses)
    lines += _labelled("where", map(statement, definitions_used(result)))
    words = proof(result, Dependencies(result.run)) if result.run else []
    return [*lines, *evidence(result), *([("proof", words)] if words else [])]


def point(found: Point) -> list[Line]:
    truth = {True: "true here", False: "false or undefined here", None: "evaluation cannot tell"}
    lines: list[Line] = [("statement", [found.result.item.term])]
    lines += [("at", assignments(found.variables))] if found.point else []
    lines += _values(found.values)
    lines += [("gap", [found.gap.removeprefix("= ")])] if found.gap else []
    return [*lines, ("it is", [truth[found.holds]]), *_hypotheses("not met here", found.unmet)]


def uses(found: Uses) -> list[Line]:
    lines: list[Line] = [("statement", [found.result.item.term])]
    lines += _hypotheses("uses", found.hypotheses) or [("uses", ["no hypothesis"])]
    lines += _hypotheses("does not use", found.unused)
    lines += _labelled("steps", [[Name(step.name), ": ", step.term] for step in found.steps])
    return lines + _labelled("rests on", [[Name(name)] for name in found.result.rests_on])


def _outcome(result: Result) -> Phrase:
    at = [" at ", *assignments(result.counterexample)] if result.counterexample else []
    why = [f": {result.reason}"] if result.verdict is Verdict.UNKNOWN else []
    return [result.verdict, *at, *why]


def needs(found: Needs) -> list[Line]:
    rows: list[Phrase] = [
        [formula(text), ": ", *_outcome(result)] for text, result in found.without.items()
    ]
    return [("statement", [found.result.item.term]), *_labelled("without", rows or [["nothing"]])]


def threshold(found: Threshold) -> list[Line]:
    ends = [(found.lower, found.refuted), (found.upper, found.proved)]
    if not found.holds_above:
        ends = [(found.lower, found.proved), (found.upper, found.refuted)]
    lines: list[Line] = []
    for label, (value, result) in zip(("lower", "upper"), ends, strict=True):
        if value is None or result is None:
            lines.append((label, ["not certified"]))
        else:
            lines.append(
                (
                    label,
                    [
                        eq(var(found.constant), numeral(fmpq(*value.as_integer_ratio()))),
                        ": ",
                        *_outcome(result),
                    ],
                )
            )
    lines += [("so", [found.proved.item.term])] if found.proved else []
    lines += (
        [] if found.estimate is None else [("estimate", [f"{found.estimate:.7g}, by sampling"])]
    )
    return lines + ([("note", [found.reason])] if found.reason else [])


def remarks(run: Run) -> list[Line]:
    """What a reader must know of a whole run, beside its results."""
    sources: list[Phrase] = [
        [Name(c.name), f" ({c.source})" if c.source else ""] for c in run.citations
    ]
    lines = _labelled("assumed", sources)
    lines += _hypotheses("not shown consistent", run.not_shown_consistent)
    return lines + ([("coverage", [coverage_line(run.coverage)])] if run.coverage else [])
