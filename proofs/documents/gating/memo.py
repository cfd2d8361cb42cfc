"""Remembers that a document passed, so that the next run need not read its formulas again.

The memo holds only while every byte of the document and its lock, every statement and tie, and
this installation are as they were. It lies in `__pycache__`, and is never a part of a log.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.util import cache_from_source
from pathlib import Path

from ...errors import InputError
from ...logs.storage import write_atomically
from ...results import Coverage, Run
from ...ties import Ties
from ..passage import Location

_PACKAGE = Path(__file__).parents[2]


def _sources(folder: str) -> Iterator[str]:
    """Quicker than `Path.rglob`, and every check pays for it."""
    for entry in list(os.scandir(folder)):
        if entry.name.endswith(".py"):
            yield entry.path
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)


def _said(run: Run, ties: Ties) -> object:
    items = [
        (i.kind, i.name, i.section, i.symbol, i.term, i.written) for i in run.log.outline.items
    ]
    places = [([item.name for item in tie.items], *tie[1:]) for tie in ties.places]
    unstated = sorted(item.name for item in ties.unstated)
    return items, places, unstated, ties.starts, ties.tables, sorted(ties.random)


class Memo:
    """`options` are whatever else the outcome depends on."""

    def __init__(self, source: str, run: Run, ties: Ties, lock: Path, options: object) -> None:
        self._run, self._lock = run, lock
        self.absent: Sequence[str] = ()  # as in `Document`, once `recall` has succeeded
        self._path = Path(cache_from_source(source)).with_name(f"{run.log.name}.ties")
        statuses = map(os.stat, sorted(_sources(str(_PACKAGE))))
        installation = [(status.st_size, status.st_mtime_ns) for status in statuses]
        self._fixed = repr((_said(run, ties), lock, options, installation))

    def _digest(self, files: Iterable[str], content: object) -> str:
        paths = list(map(Path, files))
        if self._lock.exists():
            paths.append(self._lock)
        hashes = [(str(path), hashlib.sha256(path.read_bytes()).hexdigest()) for path in paths]
        return hashlib.sha256(json.dumps([self._fixed, hashes, content]).encode()).hexdigest()

    def recall(self) -> Run | None:
        try:
            digest, content = json.loads(self._path.read_bytes())
            files, counts, unchecked, unstated, locked, places, self.absent = content
            if digest != self._digest(files, content) or any(map(os.path.isfile, self.absent)):
                return None
        except (OSError, ValueError, TypeError, RecursionError):
            return None
        run = self._run
        tied, proved, quoted = counts
        formulas = tuple((Location(*place), text) for place, text in unchecked)
        own = tuple(item for item in run.log.outline.items if item.name in unstated)
        coverage = Coverage(tuple(files), tied, proved, quoted, formulas, own, locked, ())
        results = [
            replace(r, place=p and Location(*p)) for r, p in zip(run.results, places, strict=True)
        ]
        return replace(run, results=tuple(results), coverage=coverage)

    def text(self, gated: Run, absent: Sequence[str]) -> str | None:
        """None for what must be looked at again: a fault, or an inclusion that was not found."""
        coverage = gated.coverage
        if coverage is None or coverage.warnings or any(r.in_document for r in gated.results):
            return None
        counts = coverage.tied, coverage.proved, coverage.quoted
        unstated = dict.fromkeys(item.name for item in coverage.unstated)
        places = [result.place for result in gated.results]
        content: list[object] = [
            coverage.files,
            counts,
            coverage.unchecked,
            unstated,
            coverage.locked,
        ]
        content += [places, absent]
        return json.dumps([self._digest(coverage.files, content), content])

    def keep(self, text: str) -> None:
        with suppress(InputError):  # a read-only installation only loses the time
            write_atomically(self._path, text)
