"""Checks a draft as `check` will, and mends it until the gate finds each item in the text."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..allowance import timed_session
from ..derivation import Derivation
from ..documents.deadline import READING_SECONDS, Deadline
from ..documents.gating.demands import Demands
from ..documents.gating.index import Index
from ..documents.gating.matching import Matching
from ..documents.mathematics.meanings import Meanings
from ..documents.mathematics.occurrences import Occurrence
from ..errors import InputError
from ..loader import load
from ..results import Result, Run, Verdict
from ..scanning.scanner import Progress
from ..scanning.text.statements import Fact, Statement
from ..settings import Settings
from .deciding import notes
from .deciding.questions import have_a_point
from .deciding.steps import StepDecider
from .entries import Link, State, is_proposal, key
from .writing.sections import Layout
from .writing.source import Origin, Source
from .writing.ties import TieBy, TiePlan

MAX_ROUNDS = 30
_MOST_REPEATS = 8  # of one remark
_MARGIN = 3  # a step must be proved in this fraction of its time, so that a slower run passes too


class DryRun:
    def __init__(
        self, decider: StepDecider, origin: Origin, settings: Settings, progress: Progress
    ) -> None:
        self.entries = list(decider.entries(progress))
        self.held: dict[Occurrence, Link] = {}  # what the gate refutes, though it is no step
        self._document, self._path = decider.text.document, Path(origin.main)
        self._origin, self._settings, self._progress = origin, settings, progress
        self._statements: dict[object, Statement] = {
            (x.occurrence.location, x.occurrence.text): x for x in decider.text.statements
        }
        self._ties = TiePlan()
        self._layout = Layout(have_a_point, self._ties.is_alone)

    @property
    def links(self) -> list[Link]:
        return [entry for entry in self.entries if isinstance(entry, Link)]

    def run(self) -> tuple[str, Run]:
        """The file's text, and what `check` makes of it."""
        with TemporaryDirectory() as name:
            folder = Path(name)
            if any(link.follows and link.state is not State.PROVED for link in self.links):
                with suppress(InputError):
                    self._tie_proposals(folder)
            for _ in range(MAX_ROUNDS):
                source = self._source(uncommented=False)
                try:
                    if run := self._round(source, folder):
                        return source.text, run
                except InputError as error:
                    if not self._refused(source, error, folder):
                        raise
        raise InputError("no draft of it passes the gate", str(self._path))

    def _source(self, uncommented: bool) -> Source:
        return Source(self._layout.root(self.entries), self._origin, self._ties, uncommented)

    def _round(self, source: Source, folder: Path) -> Run | None:
        """None if something was mended. Ties come first, since they need no search."""
        derivation = _loaded(source, folder)
        if any([self._loosen(entry) for entry in self._untied(source, derivation)]):
            return None
        run = self._checked(derivation, folder)
        return None if self._mended(source, run) else run

    def _tie_proposals(self, folder: Path) -> None:
        """So that the file still passes when they are uncommented."""
        for method in (TieBy.QUOTE, TieBy.NOTHING):
            source = self._source(uncommented=True)
            untied = self._untied(source, _loaded(source, folder))
            for entry in untied:
                if method is TieBy.QUOTE or (isinstance(entry, Fact) and is_proposal(entry)):
                    self._ties.choose(entry, method)
            if not untied:
                return

    def _untied(self, source: Source, derivation: Derivation) -> list[Link | Fact]:
        """What the gate would not find in the text."""
        outline, ties = derivation.outline, derivation.ties
        document, meanings = self._document, Meanings(outline, ties)
        deadline = Deadline(document.files[0], len(document.text), READING_SECONDS)
        index = deadline.run(lambda: Index(document, ties, meanings, deadline))
        unmet = deadline.run(lambda: Matching(Demands(index, outline, ties).all()).unmet(()))
        items = [item for demand, _ in unmet for item in demand.tie.items[:1]]
        return list(dict.fromkeys(entry for item in items for entry in source.entries_of(item)))

    def _checked(self, derivation: Derivation, folder: Path) -> Run:
        """The search is afresh, as the user's will be. A later round has this one's log."""
        derivation.document, timeout = self._path.name, self._settings.timeout / _MARGIN
        settings = self._settings._replace(documents=self._path.parent, log=folder, timeout=timeout)
        session = timed_session("draft", derivation, settings, lambda x: self._progress(x.name))
        return session.gated()

    def _refused(self, source: Source, error: InputError, folder: Path) -> bool:
        """Whether the fault is one item's, which is then left out."""
        if not (error.line and error.file and Path(error.file).parent == folder):
            return False
        line = source.lines[error.line - 1]
        if line.is_tie:
            return any([self._loosen(entry) for entry in line.about])
        return any([self._withdraw(entry, error.reason) for entry in line.about])

    def _mended(self, source: Source, run: Run) -> bool:
        changed = False
        wrong = {x.statement.occurrence.location for x in self.links if x.state is State.WRONG}
        for result in run.results:
            if result.ok or result.verdict is Verdict.STALE:
                continue
            if about := source.entries_of(result.item):
                reason = result.reason or result.verdict
                changed |= any([self._withdraw(entry, reason) for entry in about])
            elif result.place not in wrong and (text := result.details.get("document has")):
                changed |= self._hold_unchecked(text, result)
        return changed

    def _hold_unchecked(self, text: str, result: Result) -> bool:
        """The gate knows less of a formula's context than a scan, which does not call it wrong."""
        if self._ties.remarks.count(text) >= _MOST_REPEATS:
            return False
        self._ties.remarks.append(text)
        if statement := self._statements.get((result.place, text)):
            link = next(
                (x for x in self.links if x.statement.occurrence is statement.occurrence), None
            )
            if link is None:
                self.held[statement.occurrence] = Link(statement, State.FALSE, note=notes.HELD)
            elif link.state is not State.FALSE:
                note = notes.joined(link.note, notes.HELD)
                self._replace(link, replace(link, state=State.FALSE, note=note))
        return True

    def _loosen(self, entry: Link | Fact) -> bool:
        """Whether there was a weaker way to tie it. A step must be tied, or else left out."""
        if isinstance(entry, Link) and self._ties.method(entry) is TieBy.QUOTE:
            return self._withdraw(entry, "the gate reads it otherwise; give a table of notation")
        return self._ties.loosen(entry)

    def _withdraw(self, entry: Link | Fact, reason: str) -> bool:
        """A fact takes with it the steps that need it."""
        if isinstance(entry, Link) and not self._ties.is_alone(entry):
            self._ties.choose(entry, TieBy.MEANING)  # its neighbours may be to blame
            return True
        before = len(self.entries)
        if isinstance(entry, Link):
            links = [entry] if entry in self.entries else []
        else:
            links = [link for link in self.links if key(entry) in map(key, link.needs)]
            self.entries = [other for other in self.entries if other is not entry]
        for link in links:
            note = f"is proved on its own, but not in this file: {reason}."
            self._replace(link, replace(link, state=State.OPEN, note=note, follows=False))
        return bool(links) or len(self.entries) < before

    def _replace(self, old: Link, new: Link) -> None:
        self.entries[self.entries.index(old)] = new


def _loaded(source: Source, folder: Path) -> Derivation:
    file = folder / "draft.py"
    file.write_text(source.text, encoding="utf-8")
    (derivation,) = load(file).values()
    return derivation
