"""What is said in answer to a question about a result: a point, its uses, its needs, a constant."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq

from ..kernel.terms import eq, var
from ..results import Result, Verdict
from .author_notation import numeral
from .descriptions import assignments, formula, hypothesis_lines, labelled, value_lines
from .phrases import Line, Name, Phrase

if TYPE_CHECKING:
    from ..explore.constants import Threshold
    from ..explore.points import Point
    from ..explore.step import Needs, Uses


def point(found: Point) -> list[Line]:
    truth = {True: "true here", False: "false or undefined here", None: "evaluation cannot tell"}
    lines: list[Line] = [("statement", [found.result.item.term])]
    lines += [("at", assignments(found.variables))] if found.point else []
    lines += value_lines(found.values)
    lines += [("gap", [found.gap.removeprefix("= ")])] if found.gap else []
    return [*lines, ("it is", [truth[found.holds]]), *hypothesis_lines("not met here", found.unmet)]


def uses(found: Uses) -> list[Line]:
    lines: list[Line] = [("statement", [found.result.item.term])]
    lines += hypothesis_lines("uses", found.hypotheses) or [("uses", ["no hypothesis"])]
    lines += hypothesis_lines("does not use", found.unused)
    lines += labelled("steps", [[Name(step.name), ": ", step.term] for step in found.steps])
    return lines + labelled("rests on", [[Name(name)] for name in found.result.rests_on])


def _outcome(result: Result) -> Phrase:
    at = [" at ", *assignments(result.counterexample)] if result.counterexample else []
    why = [f": {result.reason}"] if result.verdict is Verdict.UNKNOWN else []
    return [result.verdict, *at, *why]


def needs(found: Needs) -> list[Line]:
    rows: list[Phrase] = [
        [formula(text), ": ", *_outcome(result)] for text, result in found.without.items()
    ]
    return [("statement", [found.result.item.term]), *labelled("without", rows or [["nothing"]])]


def _end(constant: str, value: Fraction | None, result: Result | None) -> Phrase:
    if value is None or result is None:
        return ["not certified"]
    return [eq(var(constant), numeral(fmpq(*value.as_integer_ratio()))), ": ", *_outcome(result)]


def threshold(found: Threshold) -> list[Line]:
    ends = [(found.lower, found.refuted), (found.upper, found.proved)]
    if not found.holds_above:
        ends = [(found.lower, found.proved), (found.upper, found.refuted)]
    lines: list[Line] = []
    for label, (value, result) in zip(("lower", "upper"), ends, strict=True):
        lines.append((label, _end(found.constant, value, result)))
    if found.proved:
        lines.append(("so", [found.proved.item.term]))
    if found.estimate is not None:
        lines.append(("estimate", [f"{found.estimate:.7g}, by sampling"]))
    return lines + ([("note", [found.reason])] if found.reason else [])
