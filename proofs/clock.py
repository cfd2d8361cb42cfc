"""The last stop for a computation that does not look at the clock itself.

A watching thread raises `Overdue` in a thread whose time is up. Unlike a signal, this works off
the main thread and leaves a notebook's handlers alone. It takes effect only between two
bytecodes, so a native call that may be long is first tried in a child process, which can be ended.
"""

from __future__ import annotations

import gc
import os
import sys
import threading
import time
import warnings
from _thread import start_new_thread
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import Any, NoReturn, TypeVar

from .kernel.errors import TooLarge
from .kernel.native import SCREENS

T = TypeVar("T")
MAX_GROWTH = 750_000_000  # bytes of memory, under one limit
LONE_CALL_SECONDS = 1.0  # for a native call under no limit
POLL_SECONDS = 0.05
_IDLE_POLLS = 20
_UNWINDING_SECONDS = 0.5


class Overdue(BaseException):
    """Like an interrupt, it passes every `except Exception` on its way out."""


class Overgrown(Overdue):
    """It is memory that ran out."""


class _Limit:
    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.memory: int | None = None  # in use when the watcher first looked
        self.spared_until = 0.0
        self.paused = _watcher.paused

    def passed(self, now: float, memory: int) -> type[Overdue] | None:
        self.memory = self.memory or memory
        if now < self.spared_until:
            return None
        if memory > self.memory + MAX_GROWTH:
            return Overgrown
        self.deadline, self.paused = self.deadline + _watcher.paused - self.paused, _watcher.paused
        return Overdue if now > self.deadline else None


# A callback written in Python would swallow an interrupt.
_collector: dict[str, dict[str, int]] = {"start": {"generation": 0}}
gc.callbacks.append(_collector.__setitem__)


class _Reading:
    def __init__(self) -> None:
        self.processor_time = time.process_time()
        self.full_collections: int = gc.get_stats()[-1]["collections"]
        self.latest = _collector["start"]  # which is not counted until its finalizers have run
        self.time = time.monotonic()

    def pause_since(self, last: _Reading) -> float:
        """The watcher's delay that is no task's fault: the process was suspended, or it collected
        its garbage, which takes seconds in a large one."""
        delay = self.time - last.time - POLL_SECONDS
        begun = self.latest is not last.latest and self.latest["generation"] == 2
        if self.full_collections == last.full_collections and not begun:
            delay -= self.processor_time - last.processor_time
        return max(delay, 0)


class _Watcher:
    """Its thread ends once it has seen no limit for a while."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.limits: dict[int, _Limit] = {}
        self.running = False
        self.paused = 0.0  # in all, so that an enclosing limit can allow for a pause later

    def watch(self) -> None:
        idle, last = 0, _Reading()
        while True:
            time.sleep(POLL_SECONDS)
            memory = _memory_in_use()
            with self.lock:
                reading = _Reading()  # no limit is younger than it
                self.paused, last = self.paused + reading.pause_since(last), reading
                for thread, limit in self.limits.items():
                    if error := limit.passed(reading.time, memory):
                        limit.spared_until = time.monotonic() + _UNWINDING_SECONDS
                        _interrupt(thread, error)
                idle = 0 if self.limits else idle + 1
                if idle > _IDLE_POLLS:
                    self.running = False
                    return


def _memory_in_use() -> int:
    """Only Linux tells."""
    with suppress(OSError, MemoryError), open("/proc/self/statm", "rb", buffering=0) as pages:
        return int(pages.read(100).split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _report_unless_overdue(report: Callable[[Any], object], lost: Any) -> None:
    """An `Overdue` that lands in a finalizer is lost, and the watcher just raises another."""
    if not issubclass(lost.exc_type, Overdue):
        report(lost)


def _interrupt(thread: int, error: type[Overdue]) -> None:
    """Not during an import, which could leave a library half loaded for good."""
    import ctypes

    frame: FrameType | None = sys._current_frames().get(thread)
    while frame and frame.f_code is not within.__code__:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return
        frame = frame.f_back
    if getattr(sys.unraisablehook, "func", None) is not _report_unless_overdue:
        sys.unraisablehook = partial(_report_unless_overdue, sys.unraisablehook)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error))


_watcher = _Watcher()


def within(seconds: float, task: Callable[[], T]) -> T:
    """The task's result, or `Overdue`. An enclosing limit stands still meanwhile.

    This is no context manager, since `Overdue` could strike just as its exit is entered.
    """
    thread, start = threading.get_ident(), time.monotonic()
    outer = _watcher.limits.get(thread)
    try:
        with _watcher.lock:
            _watcher.limits[thread] = _Limit(seconds)
            if not _watcher.running:
                start_new_thread(_watcher.watch, ())  # a `Thread` would be waited for
                _watcher.running = True
        return task()
    except MemoryError:
        raise Overgrown from None
    finally:
        with _watcher.lock:
            if outer:
                _watcher.limits[thread] = outer
                outer.deadline, outer.memory = outer.deadline + time.monotonic() - start, None
            elif thread in _watcher.limits:
                del _watcher.limits[thread]


def renew(seconds: float) -> None:
    """Starts this thread's innermost limit anew."""
    with _watcher.lock:
        if threading.get_ident() in _watcher.limits:
            _watcher.limits[threading.get_ident()] = _Limit(seconds)


def remaining() -> float:
    """Seconds, for a solver that has a time limit of its own."""
    limit = _watcher.limits.get(threading.get_ident())
    return max(limit.deadline - time.monotonic(), 1e-3) if limit else float("inf")


def _rehearse(call: Callable[[], object]) -> None:
    """Raises unless a child process gets through the call, with time left to make it again."""
    import signal

    limited = threading.get_ident() in _watcher.limits
    seconds = min(remaining() / 2, 1e6) if limited else LONE_CALL_SECONDS
    parent = os.getpid()
    try:
        # The warning is of other threads' locks, and the child takes none.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            child = os.fork()
        if not child:
            _perform(call, seconds)
    except OSError as error:
        raise TooLarge(f"a long computation cannot be started: {error.strerror}") from None
    finally:
        if os.getpid() != parent:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == -signal.SIGALRM:
        raise Overdue if limited else TooLarge(f"a computation takes more than {seconds:g} s")
    if code:
        raise TooLarge("a computation needs too much memory")


def _perform(call: Callable[[], object], seconds: float) -> NoReturn:
    """The child ends itself, whatever becomes of its parent."""
    import resource
    import signal

    for number in (signal.SIGALRM, signal.SIGINT, signal.SIGABRT):
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, seconds)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for stream in (1, 2):  # flint has last words when memory runs out
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    call()
    os._exit(0)


if hasattr(os, "fork"):
    SCREENS.append(_rehearse)
    # A child has none of its parent's threads.
    os.register_at_fork(after_in_child=lambda: vars(_watcher).update(vars(_Watcher())))
