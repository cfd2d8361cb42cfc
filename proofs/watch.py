"""`check --watch`: checks again whenever a derivation, document, lock or setting is saved."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .errors import InputError
from .results import Report, Run
from .runner import Session
from .settings import FILE

POLL_SECONDS = 0.02
Stamps = dict[Path, tuple[int, int] | None]


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            status = os.stat(path)
            stamps[path] = status.st_mtime_ns, status.st_size
        except OSError:
            stamps[path] = None
    return stamps


def _changed(stamps: Stamps) -> bool:
    return _stamps(stamps) != stamps


def _code(folders: Iterable[Path]) -> Stamps:
    return _stamps([Path(FILE), *[path for folder in folders for path in folder.glob("*.py")]])


def watch(
    folders: set[Path], start: Callable[[], list[Session]], gated: bool
) -> Iterator[Report | InputError]:
    """One answer for each change. After an edit to a document, only that document is read again."""
    while True:
        code = _code(folders)
        try:
            sessions = start()
        except InputError as error:
            yield error
            sessions = []
        seen: dict[Session, Stamps] = {}
        runs: dict[Session, Run] = {}
        while _code(folders) == code:
            if due := [s for s in sessions if s not in seen or _changed(seen[s])]:
                seen |= {session: _stamps(session.files) for session in due}
                runs = {session: run for session, run in runs.items() if session not in due}
                try:
                    for session in (session for session in sessions if session not in runs):
                        runs[session] = session.gated() if gated else session.steps()
                        seen[session] = _stamps(session.files) | seen[session]
                    yield Report(tuple(runs[session] for session in sessions))
                except InputError as error:
                    yield error
                for session in sessions:
                    session.warm_up()
            time.sleep(POLL_SECONDS)
