"""Derivations, reports and results as a notebook shows them. IPython is never imported."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..outline import Item
from ..results import Report, Result, Run
from . import descriptions
from .dependencies import Dependencies
from .phrases import Line, Phrase
from .summaries import summary
from .tables import finding_table, item_table, result_table, style_sheet, verb
from .typeset import Typesetter, plain_table

if TYPE_CHECKING:
    from ..derivation import Derivation

_SETTER = Typesetter(notebook=True)


def bundle(text: str, html: str) -> dict[str, str]:
    styled = f'<div class="proofs"><style>{style_sheet("style.css")}</style>{html}</div>'
    return {"text/plain": text, "text/html": styled}


def of_result(result: Result) -> dict[str, str]:
    lines = descriptions.result_lines(result)
    return bundle(plain_table(lines), _SETTER.table(lines))


def _run(run: Run) -> str:
    head = f"{run.log.name}: {'ok' if run.ok else 'failed'}, {summary(run)}"
    table = result_table(run, Dependencies(run), _SETTER) + finding_table(run, _SETTER)
    return f"<p><b>{_SETTER.escaped(head)}</b></p>{table}{_SETTER.table(descriptions.remarks(run))}"


def of_report(report: Report) -> dict[str, str]:
    return bundle(repr(report), "".join(map(_run, report.runs)))


def derivation_text(derivation: Derivation) -> str:
    lines: list[Line] = [("derivation", [derivation.document or "as written"])]
    for item in derivation.outline.items:
        name = [] if item.given else [f"{item.name}: "]
        lines.append((verb(item), [*name, *descriptions.statement(item)]))
    return plain_table(lines)


def of_derivation(derivation: Derivation) -> dict[str, str]:
    def describe(item: Item) -> tuple[Phrase, str]:
        return [verb(item)], _SETTER.table([("written", [item.written])] if item.written else [])

    head = _SETTER.escaped(derivation.document or "A derivation")
    table = item_table(derivation.outline.items, describe, _SETTER)
    return bundle(derivation_text(derivation), f"<p><b>{head}</b>, as written</p>{table}")
