"""Checks one derivation, keeps its log, and holds its document against it."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .derivation import Derivation
from .errors import InputError
from .judge import judge, judge_aside
from .kernel.errors import Rejected
from .kernel.rules import Checker
from .kernel.terms import Term
from .logs.content import Answer, Log
from .logs.storage import StoredLog, as_text, encode, require_no_other_data, write_atomically
from .outline import Context
from .reports.terminal import printable
from .results import Result, Run
from .search import Progress, Search
from .settings import LOG_FOLDER, Settings

if TYPE_CHECKING:
    from .documents.gating.memo import Memo
    from .documents.mathematics.meanings import Meanings


def _last_log(path: Path) -> tuple[StoredLog | None, list[Answer]]:
    """The last log and its certificates. A damaged one only costs a search."""
    if os.path.exists(path):
        try:
            stored = StoredLog(path)
            return stored, stored.answers()
        except (InputError, Rejected) as error:
            reason = error.reason if isinstance(error, InputError) else error
            print(printable(f"warning: {path} is not used: {reason}"), file=sys.stderr)
    return None, []


class Session:
    """One derivation with its steps decided, ready to be held against its document.

    The JSON log is `settings.log/NAME.json`, unless `path` or `logged` says otherwise. A named
    derivation also gets a Markdown log beside it.
    """

    def __init__(
        self,
        name: str | None,
        derivation: Derivation,
        settings: Settings,
        *,
        logged: bool = True,
        path: Path | None = None,
        fresh: bool = False,
        progress: Progress = lambda item: None,
    ) -> None:
        self._derivation, self._settings, self._fresh = derivation, settings, fresh
        self._path = path or (settings.log / f"{name}.json" if logged else None)
        self._document = self._find_document()
        self.files = [self._document, _lock_of(self._document)] if self._document else []
        log, checker = Log(name, derivation.document, derivation.outline), Checker()
        self._stored, cached = _last_log(self._path) if self._path and not fresh else (None, [])
        self._digest = self._stored.content["digest"] if self._stored else None
        self._asides: dict[Answer, None] = {}
        self._search = Search(log, checker, cached, settings.timeout)
        self._search.run(progress)
        self._run = judge(log, checker)
        self._spare, self._saved = self._search.unused(), False

    def steps(self) -> Run:
        """Without the document."""
        self._save([] if self._run.ok and self._document is None else None)
        return self._run

    def gated(self, accept: bool = False) -> Run:
        """With `accept`, the lock is brought up to date, unless something is stale or refuted."""
        if self._document is None:
            return self.steps()
        memo = None if accept else self._memo(self._document)
        run = memo.recall() if memo and not self._fresh else None
        self._asides, tried = {}, None
        try:
            if memo and run and run.coverage:
                self.files = [
                    *map(Path, (*run.coverage.files, *memo.absent)),
                    _lock_of(self._document),
                ]
            else:
                run = self._through_gate(self._document, accept, memo)
            tried = [answer for answer in self._asides if answer.evidence] if run.ok else None
        finally:
            self._save(tried)
        return run

    def _through_gate(self, path: Path, accept: bool, memo: Memo | None) -> Run:
        from .documents.gating.gate import Gate
        from .documents.gating.lock import read_lock
        from .documents.readers import read_document

        lock, macros = _lock_of(path), self._settings.macros
        document, locked = read_document(path, macros=macros), read_lock(lock)
        self.files = [*map(Path, (*document.files, *document.absent)), lock]
        gate = Gate(
            self._run, self._derivation.ties, self._meanings, document, locked, self._decide
        )
        accepted = accept and gate.acceptable
        if accepted and (text := gate.lock_text()):
            write_atomically(lock, text)
        run = gate.result(accepted)
        if memo and not self._asides and (text := memo.text(run, document.absent)):
            # The memo's digest is of the files as they are now, so they must not have been saved.
            unchanged = read_document(path, macros=macros).text == document.text
            if unchanged and read_lock(lock) == locked:
                memo.keep(text)
        return run

    def _memo(self, document: Path) -> Memo | None:
        from .documents.gating.memo import Memo

        file, settings = self._derivation.file, self._settings
        if self._path is None or file is None or not os.path.isfile(file):
            return None
        verdicts = [result.verdict for result in self._run.results]
        options = dict(settings.macros), settings.timeout, verdicts
        return Memo(file, self._run, self._derivation.ties, _lock_of(document), options)

    def warm_up(self) -> None:
        """Loads the prover before an edit needs it."""
        self._search.prover  # noqa: B018

    def _find_document(self) -> Path | None:
        """Beside the derivation's file, or else from the project's root."""
        name, file = self._derivation.document, self._derivation.file
        if name is None:
            return None
        if self._settings.documents:
            return self._settings.documents / Path(name).name
        beside, from_root = Path(file or "").parent / name, self._settings.root / name
        return from_root if from_root.exists() and not beside.exists() else beside

    @cached_property
    def _meanings(self) -> Meanings:
        from .documents.mathematics.meanings import Meanings

        return Meanings(self._derivation.outline, self._derivation.ties)

    def _decide(self, term: Term, context: Context) -> Result:
        answer = self._search.aside(context.claim(term))
        self._asides[answer] = None
        return judge_aside(self._run.log, self._run.checker, term, context, answer)

    def _save(self, tried: list[Answer] | None = None) -> None:
        """`tried` are all the certificates that the document needs; without it, none is dropped."""
        path, log = self._path, self._run.log
        if path is None or (self._saved and tried in (None, log.spare)):
            return
        if tried is not None:
            log.spare = tried
        elif log.name is not None and not self._fresh:
            log.spare = self._spare
        elif log.name is not None and not self._run.ok:
            log.spare = _still_open(log, _last_log(path)[1])
        content = self._stored.content if self._stored and self._stored.says(log) else encode(log)
        changed, readable = content["digest"] != self._digest, path.with_suffix(".md")
        if self._digest is None and path.parent.name != LOG_FOLDER:
            require_no_other_data(path)
        # The JSON comes last, so that the next run mends the Markdown if this one is interrupted.
        if log.name is not None and (changed or not _precedes(readable, path)):
            from .reports.formats.markdown import TITLE, render_run

            write_atomically(readable, render_run(self._run), replacing=TITLE)
        if changed:
            write_atomically(path, as_text(content))
            self._stored = None
        self._digest, self._saved = content["digest"], True


def _precedes(first: Path, second: Path) -> bool:
    """Whether both exist, and were written in this order."""
    try:
        return first.stat().st_mtime_ns <= second.stat().st_mtime_ns
    except OSError:
        return False


def _lock_of(document: Path) -> Path:
    return document.with_name(f"{document.name}.lock")


def _still_open(log: Log, certificates: list[Answer]) -> list[Answer]:
    answered = {(a.key, a.evidence.finding) for a in log.answers.values() if a.evidence}
    return [a for a in certificates if a.evidence and (a.key, a.evidence.finding) not in answered]
