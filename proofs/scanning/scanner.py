"""Scans one document, or a share of its steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from flint import ctx as arithmetic

from ..clock import Overdue, within
from ..documents.passage import Location
from ..documents.readers import read_document
from ..errors import InputError
from ..kernel.errors import Rejected
from ..notation.formulas import FormulaError, read_formula
from ..notation.printer import show
from ..prover.symbolic.build import PRECISION
from .arithmetic.interpretation import Unfit
from .deciding.cases import Cases
from .deciding.proving import LAST_STOP_SECONDS
from .deciding.steps import decide
from .findings import Scanned, Step, skipped
from .skips import Skip
from .text.neighbours import Neighbours
from .text.reader import read_statements
from .text.statements import Role, Statement, Text

_RELATION = re.compile(r"[=<>≤≥≈]|\\(?:[lg]eq?|approx)")
_COMPARISONS = ("eq", "lt", "le", "gt", "ge", "approx")
Progress = Callable[[str], None]


def is_step(statement: Statement) -> bool:
    found = statement.occurrence
    if statement.role is not Role.UNREAD:
        return statement.role is Role.CLAIM
    if statement.cue:
        return False
    return found.link.relation in _COMPARISONS if found.link else bool(_RELATION.search(found.text))


def _why_unread(statement: Statement) -> str:
    found = statement.occurrence
    if found.link:
        return found.link.error.reason if found.link.error else "it is nested too deeply"
    try:
        read_formula(found.formula.text, plain=found.formula.plain)
    except FormulaError as error:
        return error.reason
    return "it does not fit the hints"


def scan_step(statement: Statement, text: Text, neighbours: Neighbours) -> Step:
    if statement.doubt == Skip.HINTED:
        return skipped(Skip.HINTED)
    if statement.role is Role.UNREAD:
        return skipped(Skip.UNREAD, _why_unread(statement))
    try:
        with arithmetic.workprec(PRECISION):
            step = within(LAST_STOP_SECONDS, lambda: decide(Cases(statement, text, neighbours)))
        return replace(step, statement=step.statement or show(statement.terms[0]))
    except (Overdue, RecursionError):
        return skipped(Skip.TOO_LARGE)
    except Unfit as error:
        return skipped(error.reason)
    except Rejected as error:
        return skipped(Skip.UNDECIDED, str(error))


def scan_document(
    file: str,
    macros: Mapping[str, str],
    share: tuple[int, int] = (0, 1),
    progress: Progress = lambda place: None,
) -> Scanned:
    """A `share` of (k, n) takes every n-th step, from the k-th on."""
    try:
        document = read_document(Path(file), macros=macros, as_chapter=True)
        text = read_statements(document)
    except InputError as error:
        return Scanned((file,), error=str(error))
    neighbours, steps = Neighbours(text.statements), []
    asserted = list(filter(is_step, text.statements))
    for statement in asserted[share[0] :: share[1]]:
        found = statement.occurrence
        progress(f"{found.location.file}:{found.location.line}")
        step = scan_step(statement, text, neighbours)
        steps.append(replace(step, text=found.text, place=found.location, section=statement.scope))
    return Scanned(document.files, tuple(steps), (*document.warnings, *_unbalanced(text)))


def _unbalanced(text: Text) -> list[tuple[Location, str]]:
    """A bracket that a later formula closes, as in `$P($heads$)$`, is no fault."""
    faults: list[tuple[Statement, str]] = []
    for statement in text.statements:
        if statement.role is not Role.UNREAD or not statement.occurrence.formula.delimited:
            continue
        reason = _why_unread(statement)
        if not reason.startswith("unbalanced") or statement.doubt == Skip.HINTED:
            continue
        is_open = faults and faults[-1][1].endswith("never closed")
        is_close = is_open and statement.sentence - faults[-1][0].sentence <= 1
        if is_close and reason.endswith("closes nothing"):
            faults.pop()
        else:
            faults.append((statement, reason))
    return list(dict.fromkeys((found.occurrence.location, why) for found, why in faults))
