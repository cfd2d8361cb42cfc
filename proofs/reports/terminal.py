"""Colour and progress, on a terminal only."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from ..outline import Item

_ERASE_LINE = "\r\x1b[K"
_LONGEST_PROGRESS = 60


def printable(text: str) -> str:
    """With control characters spelled out, so that a user's text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or _is_terminal(stream)


@contextmanager
def status_line(stream: TextIO) -> Iterator[Callable[[str], None]]:
    """Names what is being checked, on a line that is erased at the end."""
    shown = _is_terminal(stream)

    def write(text: str) -> None:
        if shown:
            print(_ERASE_LINE + text[:_LONGEST_PROGRESS], end="", file=stream, flush=True)

    try:
        yield lambda name: write(f"checking {printable(name)}")
    finally:
        write("")


@contextmanager
def progress_line(stream: TextIO) -> Iterator[Callable[[Item], None]]:
    with status_line(stream) as show:
        yield lambda item: show(item.name)
