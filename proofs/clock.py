"""The last stop for a computation that does not look at the clock itself.

A watching thread raises `Overdue` in a thread whose time is up. Unlike a signal, this works off
the main thread and leaves a notebook's handlers alone. It takes effect between two bytecodes, so
each native call must be kept short by the size of what it is given.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.05


class Overdue(BaseException):
    """Like an interrupt, it passes every `except Exception` on its way out."""


class _Watcher:
    """Its thread runs only while there are deadlines."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.deadlines: dict[int, float] = {}
        self.running = False

    def watch(self) -> None:
        while self.running_on():
            time.sleep(POLL_SECONDS)

    def running_on(self) -> bool:
        with self.lock:
            for thread, deadline in self.deadlines.items():
                if time.monotonic() > deadline:
                    self.deadlines[thread] = time.monotonic() + 10 * POLL_SECONDS  # to unwind
                    _interrupt(thread)
            self.running = bool(self.deadlines)
            return self.running


def _interrupt(thread: int) -> None:
    """Not during an import, which could leave a library half loaded for good."""
    import ctypes

    frame: FrameType | None = sys._current_frames().get(thread)
    while frame and frame.f_code is not within.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return
        frame = frame.f_back
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


_watcher = _Watcher()
if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=lambda: vars(_watcher).update(vars(_Watcher())))


def within(seconds: float, task: Callable[[], T]) -> T:
    """The task's result, or `Overdue`. An enclosing limit stands still meanwhile.

    This is no context manager, since `Overdue` could strike as its exit is entered.
    """
    thread, start, watcher = threading.get_ident(), time.monotonic(), _watcher
    outer = watcher.deadlines.get(thread)
    try:
        with watcher.lock:
            watcher.deadlines[thread] = start + seconds
            if not watcher.running:
                threading.Thread(target=watcher.watch, name="proofs clock", daemon=True).start()
                watcher.running = True
        return task()
    finally:
        with watcher.lock:
            watcher.deadlines.pop(thread, None)
            if outer is not None:
                watcher.deadlines[thread] = outer + time.monotonic() - start


def renew(seconds: float) -> None:
    """Starts the innermost limit of this thread anew."""
    with _watcher.lock:
        if threading.get_ident() in _watcher.deadlines:
            _watcher.deadlines[threading.get_ident()] = time.monotonic() + seconds
