"""Puts the formulas that no item accounts for on trial, each in its section."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace

from ...outline import Outline
from ...results import Result
from ...ties import Section
from ..assertions import Assertion
from ..mathematics.occurrences import Occurrence
from .findings import formula_name
from .index import Index
from .trial import Trial


class UntiedFormulas:
    """Those in `new` are worth a proof; the others are tried only if they could fail."""

    def __init__(
        self,
        untied: set[Occurrence],
        new: Container[Occurrence],
        index: Index,
        outline: Outline,
        trial: Trial,
    ) -> None:
        self.proved: set[Occurrence] = set()
        self.conditions: set[Occurrence] = set()  # of those that are proved
        self.refutations: list[Result] = []
        self.shown: set[Occurrence] = set()  # the refuted ones, and their conditions
        for found, assertion in index.asserted.items() if untied else ():
            section = index.section_of(found)
            if found in untied:
                result = trial.verdict(assertion, outline.context(section), found in new)
                if result is not None:
                    self._record(assertion, section, result)

    def _record(self, assertion: Assertion, section: Section, result: Result) -> None:
        found = assertion.occurrence
        if result.ok:
            self.proved.add(found)
            self.conditions.update(assertion.conditions)
            return
        self.shown.update([found, *assertion.conditions])
        name = formula_name(found)
        self.refutations.append(
            replace(
                result,
                step=name,
                item=replace(result.item, name=name, group=name, section=section),
                place=found.location,
                in_document=True,
                details={"document has": found.text},
            )
        )
