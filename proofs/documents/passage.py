"""Text that remembers where each of its characters was written."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ..errors import InputError

Span = tuple[int, int]  # of offsets
MAX_BYTES = 50_000_000
MAX_CHARACTERS = 10_000_000  # of text: a notebook's outputs do not count, and included files do
MAX_LINES = 1_000_000
_SPACES = dict.fromkeys(map(ord, "\u00a0\u2002\u2003\u2007\u2009\u200a\u202f"), " ")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


class Location(NamedTuple):
    file: str
    line: int
    cell: int | None = None  # in a notebook, counted from 1

    def error(self, reason: str) -> InputError:
        return InputError(reason, self.file, self.line)


class Passage:
    """The text from each of `starts` on comes from the matching one of `locations`."""

    __slots__ = ("locations", "starts", "text")

    def __init__(self, text: str, starts: list[int], locations: list[Location]) -> None:
        self.text, self.starts, self.locations = text, starts, locations

    @classmethod
    def of_file(cls, text: str, file: str) -> Passage:
        starts = line_starts(text)
        return cls(text, starts, [Location(file, line + 1) for line in range(len(starts))])

    @classmethod
    def at(cls, text: str, location: Location) -> Passage:
        return cls(text, [0], [location])

    @classmethod
    def joined(cls, parts: Iterable[Passage]) -> Passage:
        texts, starts, locations, length = [], [], [], 0
        for part in parts:
            texts.append(part.text)
            starts += [length + start for start in part.starts]
            locations += part.locations
            length += len(part.text)
        return cls("".join(texts), starts, locations)

    def locate(self, offset: int) -> Location:
        return self.locations[max(bisect_right(self.starts, offset) - 1, 0)]

    def part(self, start: int, end: int) -> Passage:
        first = max(bisect_right(self.starts, start) - 1, 0)
        last = max(bisect_right(self.starts, end - 1), first + 1)
        starts = [max(place - start, 0) for place in self.starts[first:last]]
        return Passage(self.text[start:end], starts, self.locations[first:last])

    def error(self, reason: str, offset: int) -> InputError:
        return self.locate(offset).error(reason)


def require_short(source: Passage) -> None:
    if len(source.text) > MAX_CHARACTERS:
        reason = f"a document may have at most {MAX_CHARACTERS:,} characters of text"
        raise source.error(reason, MAX_CHARACTERS)


def line_starts(text: str, offset: int = 0) -> list[int]:
    return list(accumulate((len(line) + 1 for line in text.split("\n")[:-1]), initial=offset))


def tidy(text: str) -> str:
    """One spelling for accents and spaces. No line is added or lost."""
    return text if text.isascii() else normalize("NFC", text).translate(_SPACES | _INVISIBLE)


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"a document may have at most {MAX_BYTES:,} bytes", str(path))
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this file is not UTF-8; save it as UTF-8", str(path), line) from None
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", str(path)) from None
    if "\0" in text:
        raise InputError("this file is binary or UTF-16; save it as UTF-8 text", str(path))
    if text.count("\n") > MAX_LINES:
        raise InputError(f"a document may have at most {MAX_LINES:,} lines", str(path))
    return tidy(text)
