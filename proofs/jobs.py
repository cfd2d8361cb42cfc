"""`--jobs`: searches derivations side by side. Only their logs come back, to be replayed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from multiprocessing import parent_process
from pathlib import Path
from threading import Thread

from .allowance import timed_session
from .derivation import Derivation
from .errors import InputError
from .kernel.terms import SYMBOLS, Term
from .loader import load
from .outline import Kind
from .settings import Settings

_inherited: dict[str, Derivation] = {}  # a worker that is forked need not load them again


def _end_with_parent() -> None:
    """A worker would otherwise wait for ever once its parent is killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _search(file: str, name: str, settings: Settings, fresh: bool) -> bool:
    with suppress(InputError):  # the main process meets it too, and reports it
        if derivation := _inherited.get(name) or load(Path(file)).get(name):
            timed_session(name, derivation, settings, fresh=fresh).gated()
            return True
    return False


def _bulk(derivation: Derivation) -> int:
    """The size of its steps with the definitions written out, as a guess at their work."""
    defined: dict[str | None, int] = {}

    def size(term: Term) -> int:
        named = defined.get(term.value, 0) if term.op in SYMBOLS else 0
        return 1 + named + sum(map(size, term.args))

    steps = 0
    for item in derivation.outline.items:
        if item.kind is Kind.DEFINITION:
            defined[item.symbol] = size(item.term)
        elif not item.given:
            steps += size(item.term)
    return steps


@contextmanager
def workers(count: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(count, initializer=_end_with_parent)
    try:
        yield pool
    except BrokenExecutor:
        reason = "a worker process died, perhaps for lack of memory"
        raise InputError(f"{reason}; run again, with --jobs 1 if it recurs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def search_in_parallel(
    derivations: dict[str, Derivation], files: dict[str, str], settings: Settings, fresh: bool
) -> Iterator[str]:
    """Those that have a file, largest first. Gives each name as soon as its log is up to date."""
    settings = settings._replace(macros=dict(settings.macros))
    order = sorted(files, key=lambda name: -_bulk(derivations[name]))
    _inherited.update(derivations)
    try:
        with workers(min(settings.jobs or 1, len(files))) as pool:
            names = {pool.submit(_search, files[n], n, settings, fresh): n for n in order}
            yield from (names[future] for future in as_completed(names) if future.result())
    finally:
        _inherited.clear()
