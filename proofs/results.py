"""What a run found: one `Result` an item, gathered in a `Report`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from .citations import Citation
from .kernel.rules import Checker
from .kernel.terms import Term
from .logs.content import Log
from .outline import Context, Item
from .questions import Explorable
from .suggestions import nearest

if TYPE_CHECKING:
    from .documents.passage import Location
    from .reports.graph import Graph


class Verdict(StrEnum):
    PROVED = "proved"
    CITED = "cited"
    ERRATUM = "erratum"
    GIVEN = "given"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    STALE = "stale"
    SKIPPED = "skipped"  # only in a scan


HOLDING = frozenset([Verdict.PROVED, Verdict.CITED, Verdict.ERRATUM, Verdict.GIVEN])


@dataclass(frozen=True, eq=False)
class Result(Explorable):
    """True if it holds. An erratum's statement is its corrected form, and its counterexample
    refutes the written one."""

    derivation: str | None
    step: str
    statement: str
    verdict: Verdict
    item: Item = field(repr=False)
    context: Context = field(repr=False)
    reason: str | None = None
    counterexample: Mapping[str, str] | None = None
    values: Mapping[str, str] = field(default_factory=dict)  # of the sides, at the counterexample
    subterm: str | None = None  # the part that has no value there
    left_open: str | None = None
    citations: tuple[Citation, ...] = field(default=(), repr=False)
    place: Location | None = None  # where the document has it
    in_document: bool = False  # the fault is the document's, so `file` and `line` point there
    details: Mapping[str, str] = field(default_factory=dict)  # of how the document differs
    run: Run | None = field(default=None, repr=False)  # the first that held it

    @property
    def ok(self) -> bool:
        return self.verdict in HOLDING

    def __bool__(self) -> bool:
        return self.ok

    @property
    def rests_on(self) -> list[str]:
        return [citation.name for citation in self.citations]

    @property
    def file(self) -> str | None:
        return self.place.file if self.place and self.in_document else self.item.file

    @property
    def line(self) -> int | None:
        return self.place.line if self.place and self.in_document else self.item.line

    def to_sympy(self) -> Any:
        """The statement as an unevaluated sympy object."""
        from .notation.to_sympy import to_sympy

        return to_sympy(self.item.term)

    def __str__(self) -> str:
        from .reports.formats.text import explanation

        return explanation(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from .reports.notebook import of_result

        return of_result(self)


@dataclass(frozen=True)
class Consistency:
    """A point at which the hypotheses of a section hold, apart from those in `not_shown`."""

    section: tuple[str, ...]
    point: Mapping[str, str]
    not_shown: tuple[Item, ...]


@dataclass(frozen=True)
class Coverage:
    """What became of a document's formulas, counted link by link. Lone names are not counted."""

    files: tuple[str, ...]  # the document, then those that it includes
    tied: int
    proved: int  # though no item accounts for them
    quoted: int  # by a remark, which holds their meaning but does not check it
    unchecked: tuple[tuple[Location, str], ...]
    unstated: tuple[Item, ...]  # the derivation's own items, which the document does not have
    locked: bool
    warnings: tuple[tuple[Location, str], ...]


@dataclass(frozen=True)
class Run:
    """The results of one derivation, and the log that they were drawn from."""

    log: Log
    checker: Checker  # which has checked the log's certificates
    results: tuple[Result, ...]
    consistency: tuple[Consistency, ...] = ()
    coverage: Coverage | None = None

    def __post_init__(self) -> None:
        for result in self.results:
            if result.run is None:
                object.__setattr__(result, "run", self)

    @property
    def ok(self) -> bool:
        return all(self.results) and not all(result.item.given for result in self.results)

    @property
    def citations(self) -> list[Citation]:
        found: dict[Term, Citation] = {c.schema: c for r in self.results for c in r.citations}
        return list(found.values())

    @property
    def not_shown_consistent(self) -> list[Item]:
        return list(dict.fromkeys(item for point in self.consistency for item in point.not_shown))


@dataclass(frozen=True, repr=False)
class Report:
    """Iterable of results, and indexed by step name. True if all holds."""

    runs: tuple[Run, ...]

    @property
    def ok(self) -> bool:
        return bool(self.runs) and all(run.ok for run in self.runs)

    def __bool__(self) -> bool:
        return self.ok

    def __iter__(self) -> Iterator[Result]:
        return (result for run in self.runs for result in run.results)

    def __len__(self) -> int:
        return sum(len(run.results) for run in self.runs)

    def __contains__(self, name: object) -> bool:
        return any(name in (result, result.step, result.item.group) for result in self)

    def links(self, name: str) -> list[Result]:
        """The results of a chain, or the one result of any other name."""
        found = [result for result in self if name in (result.step, result.item.group)]
        if not found:
            raise KeyError(f"no step is named {name}{nearest(name, [r.step for r in self])}")
        return found

    def __getitem__(self, name: str) -> Result:
        """For a chain, its first link that fails; if none does, its first link."""
        found = self.links(name)
        return next((result for result in found if not result.ok), found[0])

    def graph(self, step: str | None = None) -> Graph:
        """What rests on what: in the whole derivation, or on the way to one step."""
        from .reports.graph import of_report

        return of_report(self, step)

    def html(self) -> str:
        """The page that `--format html` writes."""
        from .reports.formats.html import render

        return render(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from .reports.notebook import of_report

        return of_report(self)

    def __repr__(self) -> str:
        from .reports.formats.text import render

        return render(self)
