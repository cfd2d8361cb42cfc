"""Checks a draft as `check` will, and mends it until the gate finds each item in the text."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ..allowance import timed_session
from ..documents.mathematics.occurrences import Occurrence
from ..errors import InputError
from ..loader import load
from ..notation.printer import show
from ..results import Result, Run, Verdict
from ..scanning.scanner import Progress
from ..scanning.text.statements import Fact, Statement
from ..settings import Settings
from .deciding import notes
from .deciding.steps import Settler
from .entries import Link, State, is_proposal, key
from .writing.sections import Layout
from .writing.source import Origin, Source
from .writing.ties import Hold, Holding

MAX_ROUNDS = 30
_MOST_REPEATS = 8  # of one remark
_MARGIN = 3  # a step must be proved in this fraction of its time, so that a slower run passes too


class Rehearsal:
    def __init__(
        self, settler: Settler, origin: Origin, settings: Settings, progress: Progress
    ) -> None:
        self.entries = list(settler.entries(progress))
        self._document = Path(origin.main)
        self._origin, self._settings, self._progress = origin, settings, progress
        self.held: dict[Occurrence, Link] = {}  # what the gate refutes, though it is no step
        self._statements: dict[object, Statement] = {
            (x.occurrence.location, x.occurrence.text): x for x in settler.text.statements
        }
        self._holding = Holding()
        self._holds, self._remarks = self._holding.holds, self._holding.remarks
        self._layout = Layout(settler.questions.has_point, self._holding.is_alone)

    @property
    def links(self) -> list[Link]:
        return [entry for entry in self.entries if isinstance(entry, Link)]

    def run(self) -> tuple[str, Run]:
        """The file's text, and what `check` makes of it."""
        with TemporaryDirectory() as folder:
            if any(link.follows and link.state is not State.PROVED for link in self.links):
                with suppress(InputError):
                    self._tie_proposals(Path(folder))
            for _ in range(MAX_ROUNDS):
                source = self._source(uncommented=False)
                try:
                    run = self._checked(source, Path(folder), "draft")
                except InputError as error:
                    if not self._refused(source, error, folder):
                        raise
                    continue
                if not self._mended(source, [result for result in run.results if not result.ok]):
                    return source.text, run
        raise InputError("no draft of it passes the gate", str(self._document))

    def _source(self, uncommented: bool) -> Source:
        return Source(self._layout.root(self.entries), self._origin, self._holding, uncommented)

    def _tie_proposals(self, folder: Path) -> None:
        """So that the file still passes when they are uncommented."""
        for hold in (Hold.QUOTE, Hold.NONE):
            source = self._source(uncommented=True)
            results = self._checked(source, folder, "uncommented").results
            stale = [x for r in results if r.verdict is Verdict.STALE for x in _meant(source, r)]
            for entry in stale:
                if hold is Hold.QUOTE or (isinstance(entry, Fact) and is_proposal(entry)):
                    self._holds[_held(entry)] = hold
            if not stale:
                return

    def _checked(self, source: Source, folder: Path, log: str) -> Run:
        """Each round has a file of its own."""
        file = folder / f"draft_{len(list(folder.iterdir()))}.py"
        file.write_text(source.text, encoding="utf-8")
        (derivation,) = load(file).values()
        derivation.document = self._document.name
        timeout = self._settings.timeout / _MARGIN
        settings = self._settings._replace(
            documents=self._document.parent, log=folder, timeout=timeout
        )
        return timed_session(log, derivation, settings, lambda x: self._progress(x.name)).gated()

    def _refused(self, source: Source, error: InputError, folder: str) -> bool:
        """Whether the fault is one item's, which is then left out."""
        if not (error.line and error.file and error.file.startswith(folder)):
            return False
        line = source.lines[error.line - 1]
        if line.is_tie:
            return any([self._loosen(entry) for entry in line.about])
        return any([self._withdraw(entry, error.reason) for entry in line.about])

    def _mended(self, source: Source, failures: list[Result]) -> bool:
        stale: dict[Link | Fact, None] = {}
        changed = False
        wrong = {x.statement.occurrence.location for x in self.links if x.state is State.WRONG}
        for result in failures:
            about = _meant(source, result)
            if result.verdict is Verdict.STALE:
                stale |= dict.fromkeys(about)
            elif about:
                reason = result.reason or result.verdict
                changed |= any([self._withdraw(entry, reason) for entry in about])
            elif result.place not in wrong and (text := result.details.get("document has")):
                changed |= self._hold_unchecked(text, result)
        return any([self._loosen(entry) for entry in stale]) or changed

    def _hold_unchecked(self, text: str, result: Result) -> bool:
        """The gate knows less of a formula's context than a scan, which does not call it wrong."""
        if self._remarks.count(text) >= _MOST_REPEATS:
            return False
        self._remarks.append(text)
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
        held = _held(entry)
        last = self._holds.get(held, Hold.MEANING)
        if last is Hold.QUOTE and isinstance(entry, Link):
            return self._withdraw(entry, "the gate reads it otherwise; give a table of notation")
        self._holds[held] = Hold(min(last + 1, Hold.NONE))
        return last is not Hold.NONE

    def _withdraw(self, entry: Link | Fact, reason: str) -> bool:
        """A fact takes with it the steps that need it."""
        if isinstance(entry, Link) and not self._holding.is_alone(entry):
            self._holds[entry.statement.occurrence] = Hold.MEANING  # its neighbours may be to blame
            return True
        if isinstance(entry, Link):
            links, before = [entry] * (entry in self.entries), len(self.entries)
        else:
            links = [link for link in self.links if key(entry) in map(key, link.needs)]
            before = len(self.entries)
            self.entries = [other for other in self.entries if other is not entry]
        for link in links:
            note = f"is proved on its own, but not in this file: {reason}."
            self._replace(link, replace(link, state=State.OPEN, note=note, follows=False))
        return bool(links) or len(self.entries) < before

    def _replace(self, old: Link, new: Link) -> None:
        self.entries[self.entries.index(old)] = new


def _held(entry: Link | Fact) -> Occurrence | Fact:
    return entry.statement.occurrence if isinstance(entry, Link) else entry


def _meant(source: Source, result: Result) -> tuple[Link | Fact, ...]:
    """Of the items on a line, the one that a result is about, if that can be told."""
    about = source.lines[result.item.line - 1].about if result.item.line else ()
    own = [x for x in about if x.term and show(x.term) == show(result.item.term)]
    return tuple(own) or about
