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
from .errors import InputError
from .loader import load
from .settings import Settings


def _end_with_parent() -> None:
    """A worker would otherwise wait for ever once its parent is killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()


def _search(file: str, name: str, settings: Settings, fresh: bool) -> bool:
    with suppress(InputError):  # the main process meets it too, and reports it
        if derivation := load(Path(file)).get(name):
            timed_session(name, derivation, settings, fresh=fresh).gated()
            return True
    return False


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


def search_in_parallel(files: dict[str, str], settings: Settings, fresh: bool) -> Iterator[str]:
    """`files` has each derivation's. Gives each name as soon as its log is up to date."""
    settings = settings._replace(macros=dict(settings.macros))
    with workers(min(settings.jobs or 1, len(files))) as pool:
        names = {pool.submit(_search, f, name, settings, fresh): name for name, f in files.items()}
        yield from (names[future] for future in as_completed(names) if future.result())
