"""`--jobs`: searches derivations side by side. Only their logs come back, to be replayed."""

from __future__ import annotations

import os
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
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


def search_in_parallel(files: dict[str, str], settings: Settings, fresh: bool) -> set[str]:
    """`files` has each derivation's. Returns the names whose logs are now up to date."""
    settings = settings._replace(macros=dict(settings.macros))
    count = min(settings.jobs or 1, len(files))
    try:
        with ProcessPoolExecutor(count, initializer=_end_with_parent) as pool:
            futures = {
                name: pool.submit(_search, file, name, settings, fresh)
                for name, file in files.items()
            }
            return {name for name, future in futures.items() if future.result()}
    except BrokenExecutor:
        reason = "a worker process died, perhaps for lack of memory"
        raise InputError(f"{reason}; check again, with --jobs 1 if it recurs") from None
