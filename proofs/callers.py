"""Finds the line of the author's own code that has called ours."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .errors import InputError

_OUR_FRAMES = (__name__, f"{__package__}.derivation", f"{__package__}.api", "contextlib")


def caller() -> tuple[str | None, int | None]:
    frame: Any = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") in _OUR_FRAMES:
        frame = frame.f_back
    if frame.f_globals.get("__package__") == __package__:
        return None, None
    return frame.f_code.co_filename, frame.f_lineno


@contextmanager
def located() -> Iterator[None]:
    """Gives an error that has no place the caller's."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.line = caller()
        raise
