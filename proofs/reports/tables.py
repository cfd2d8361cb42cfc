"""The table of a derivation's items, which notebooks and the HTML page share."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from importlib.resources import files
from itertools import groupby

from ..outline import Item, Kind
from ..results import Result, Run, Verdict
from . import descriptions
from .chains import chained
from .dependencies import Dependencies
from .phrases import Line, Phrase
from .typeset import Typesetter

_VERBS = {Kind.HYPOTHESIS: "assume", Kind.DEFINITION: "define", Kind.CITATION: "cite"}
Describe = Callable[[Item], tuple[Phrase, str]]  # what stands before an item, and the HTML below it


def style_sheet(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def is_finding(result: Result, run: Run) -> bool:
    return result.in_document and result.item not in run.log.outline.contexts


def failing(run: Run) -> set[Item]:
    return {result.item for result in run.results if not result.ok}


def verb(item: Item) -> str:
    return _VERBS.get(item.kind, item.kind.value)


def item_table(
    items: Iterable[Item], describe: Describe, setter: Typesetter, apart: Container[Item] = ()
) -> str:
    """Items in `apart` get a row of their own, even if they are links of one hypothesis."""
    blocks: list[str] = []
    for section, members in groupby(items, key=lambda item: item.section):
        if section or blocks:
            title = " \u203a ".join(section) or "Outside any section"
            blocks.append(f"<h3>{setter.escaped(title)}</h3>")
        rows = []
        for links, term in chained(members, apart):
            item = links[0]
            status, below = describe(item)
            unnamed = item.given and (item.symbol or item.name.startswith("hypothesis "))
            name = "" if unnamed else item.group if links[1:] else item.name
            formula = setter.phrase([term] if links[1:] else descriptions.statement(item))
            anchor = setter.anchors.get(item.name)
            cells = (
                ("status" if isinstance(status[0], Verdict) else "label", setter.phrase(status)),
                ("name", setter.escaped(name)),
            )
            place = f' id="{anchor}"' if anchor else ""
            rows.append(setter.row(*cells, ("wide", formula + below), attributes=place))
        blocks.append(f'<table class="steps">{"".join(rows)}</table>')
    return "\n".join(blocks)


def result_table(run: Run, dependencies: Dependencies, setter: Typesetter) -> str:
    """In a notebook each proof is folded away."""
    results = {result.item: result for result in run.results if not is_finding(result, run)}

    def describe(item: Item) -> tuple[Phrase, str]:
        result: Result = results[item]
        if item.given and result.ok:
            return [verb(item)], ""
        lines: list[Line] = descriptions.evidence(result)
        words = descriptions.proof(result, dependencies)
        if words and setter.notebook:
            folded = f"<details><summary>proof</summary>{setter.phrase(words)}</details>"
            return [result.verdict], setter.table(lines) + folded
        return [result.verdict], setter.table(lines + ([("proof", words)] if words else []))

    return item_table(results, describe, setter, failing(run))


def finding_table(run: Run, setter: Typesetter) -> str:
    """The faults of the document that belong to no item."""
    rows = []
    for result in run.results:
        if is_finding(result, run):
            status, name = setter.part(result.verdict), setter.escaped(result.step)
            body = setter.phrase(descriptions.stated(result))
            body += setter.table(descriptions.evidence(result))
            rows.append(setter.row(("status", status), ("name", name), ("wide", body)))
    return f'<table class="steps">{"".join(rows)}</table>' if rows else ""
