"""The last stop for reading a document, whose time may grow only with its length."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ..clock import Overdue, Overgrown, within
from ..errors import InputError
from .passage import Location

T = TypeVar("T")
BASE_SECONDS = 10.0
FINDING_SECONDS = 10.0  # for each million characters, to find the formulas
READING_SECONDS = 100.0  # and to read and compare them


class Deadline:
    """The task keeps `place` up to date, if it can, so that a refusal names the line."""

    def __init__(self, file: str, characters: int, seconds_per_million: float) -> None:
        self._file = file
        self._seconds = BASE_SECONDS + seconds_per_million * characters / 1e6
        self.place: Location | None = None

    def run(self, task: Callable[[], T]) -> T:
        try:
            return within(self._seconds, task)
        except Overgrown:
            cause = "needs too much memory"
        except Overdue:
            cause = f"takes more than {self._seconds:.0f} s"
        if self.place:
            raise self.place.error(f"too large: reading the formulas as far as this one {cause}")
        raise InputError(f"too large: reading this document {cause}", self._file)
