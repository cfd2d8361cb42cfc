"""A fault of the document as a result, like those of the derivation's items."""

from __future__ import annotations

from ...kernel.terms import TRUE
from ...outline import Context, Item, Kind
from ...results import Result, Run, Verdict
from ..mathematics.occurrences import Occurrence
from ..passage import Location


def finding(run: Run, name: str, statement: str, place: Location, reason: str) -> Result:
    item = Item(Kind.STEP, name, name, TRUE)
    return Result(
        run.log.name, name, statement, Verdict.STALE, item, Context(), reason,
        place=place, in_document=True,
    )  # fmt: skip


def formula_name(found: Occurrence) -> str:
    return f"formula at line {found.location.line}"
