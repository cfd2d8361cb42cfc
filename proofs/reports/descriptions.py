"""What is said of a result, as labelled phrases."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ..kernel.errors import Rejected
from ..kernel.syntax import read
from ..kernel.terms import TRUE, Term, eq, fill, make, var
from ..notation.printer import fresh_name
from ..outline import Item, Kind
from ..results import Result, Run
from .chains import chained
from .dependencies import Dependencies
from .phrases import Line, Name, Phrase, joined
from .proof_sketch import in_words
from .summaries import coverage_line, definitions_used, note_label

if TYPE_CHECKING:
    from ..documents.passage import Location


def formula(text: str) -> Term | str:
    """Results hold some formulas as text."""
    try:
        return read(text, "?")
    except Rejected:
        return text


def labelled(label: str, phrases: Iterable[Phrase]) -> list[Line]:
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


def hypothesis_lines(label: str, items: Iterable[Item]) -> list[Line]:
    phrase = joined([[term] for _, term in chained(items)], ", ")
    return [(label, phrase)] if phrase else []


def assignments(point: Mapping[str, str]) -> Phrase:
    parts: list[Phrase] = []
    for name, text in point.items():
        value = formula(text)
        is_value = isinstance(value, Term) and value.sort == "v"
        parts.append([eq(var(name), value)] if is_value else [var(name), " = ", value])
    return joined(parts)


def value_lines(values: Mapping[str, str]) -> list[Line]:
    return labelled("there", [[formula(term), f" {value}"] for term, value in values.items()])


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
    lines += value_lines(result.values)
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
    lines += hypothesis_lines("given", result.context.hypotheses)
    lines += labelled("where", map(statement, definitions_used(result)))
    words = proof(result, Dependencies(result.run)) if result.run else []
    return [*lines, *evidence(result), *([("proof", words)] if words else [])]


def remarks(run: Run) -> list[Line]:
    """What a reader must know of a whole run, beside its results."""
    sources: list[Phrase] = [
        [Name(c.label), f" ({c.source})" if c.source else ""] for c in run.citations
    ]
    lines = labelled("assumed", sources)
    lines += hypothesis_lines("not shown consistent", run.not_shown_consistent)
    return lines + ([("coverage", [coverage_line(run.coverage)])] if run.coverage else [])
