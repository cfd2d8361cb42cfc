"""What a scan found, as plain data that one process can hand to another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..documents.passage import Location
from ..results import Verdict
from .skips import Skip

_NOWHERE = Location("", 0)
FAILING = (Verdict.REFUTED, Verdict.UNDEFINED)


@dataclass(frozen=True)
class Step:
    """One link that the text asserts. Formulas are in the syntax of statements."""

    verdict: Verdict  # proved, refuted, undefined or skipped
    text: str = ""  # as typed
    place: Location = _NOWHERE
    section: tuple[str, ...] = ()
    statement: str | None = None  # as read
    skip: Skip | None = None
    reason: str | None = None
    hypotheses: tuple[str, ...] = ()
    definitions: tuple[str, ...] = ()
    counterexample: Mapping[str, str] | None = None
    values: Mapping[str, str] = field(default_factory=dict)  # of the sides, there
    right_value: str | None = None  # of a number that is misprinted
    nearby: str | None = None  # a small change that makes it hold at the sample points

    @property
    def ok(self) -> bool:
        return self.verdict not in FAILING


def skipped(skip: Skip, detail: str | None = None) -> Step:
    return Step(Verdict.SKIPPED, skip=skip, reason=f"{skip}: {detail}" if detail else str(skip))


@dataclass(frozen=True)
class Scanned:
    """One document. It has an `error` instead of steps if it cannot be read."""

    files: tuple[str, ...]  # itself, then those that it includes
    steps: tuple[Step, ...] = ()
    notes: tuple[tuple[Location, str], ...] = ()
    error: str | None = None


@dataclass(frozen=True, repr=False)
class Scan:
    """Iterable of steps. True unless one is refuted, or a document cannot be read."""

    documents: tuple[Scanned, ...]

    def __iter__(self) -> Iterator[Step]:
        return (step for document in self.documents for step in document.steps)

    @property
    def failures(self) -> list[Step]:
        return [step for step in self if not step.ok]

    @property
    def errors(self) -> list[str]:
        return [document.error for document in self.documents if document.error]

    @property
    def notes(self) -> list[tuple[Location, str]]:
        return [note for document in self.documents for note in document.notes]

    @property
    def skipped(self) -> list[tuple[Skip, int]]:
        """The reasons, commonest first."""
        return Counter(step.skip for step in self if step.skip).most_common()

    @property
    def ok(self) -> bool:
        return not self.failures and not self.errors

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        from ..reports import render_scan

        return render_scan(self, "text")
