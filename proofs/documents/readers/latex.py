"""Reads LaTeX, with its included files and its macros."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...errors import InputError
from ..deadline import FINDING_SECONDS, Deadline
from ..document import Document
from ..passage import Passage, read_text
from .builder import Builder
from .delimiters import DelimiterScanner
from .inclusions import Joiner
from .macros import Arguments, Macros

BEGIN = "\\begin{document}"
MAX_BOOKS = 4  # that are searched for a chapter
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_HEADING = re.compile(rf"\\({'|'.join(_LEVELS)})(?![A-Za-z])\*?")


def _books_above(chapter: Path, root: Path) -> Iterator[Passage]:
    folders = (folder for folder in chapter.parents if folder.is_relative_to(root))
    for path in (path for folder in folders for path in sorted(folder.glob("*.tex"))):
        with suppress(InputError):
            is_inside = path.resolve().is_relative_to(root) and path.is_file()
            if is_inside and BEGIN in (text := read_text(path)):
                yield Passage.of_file(text, str(path))


def _macros_of_book(chapter: Path, root: Path, given: Mapping[str, str]) -> Macros | None:
    """Those that the preamble defines, of a document in the project that includes this file."""
    chapter, root = chapter.resolve(), root.resolve()
    for book in islice(_books_above(chapter, root), MAX_BOOKS):
        path = Path(book.locate(0).file)
        joiner, macros = Joiner(path, root), Macros(given)
        with suppress(InputError):
            whole = joiner.whole(book)
            if chapter in (Path(file).resolve() for file in joiner.files):
                macros.expanded(whole.part(0, _end_of_preamble(whole)))
                return macros
    return None


def read(
    file: Passage, path: Path, root: Path, given: Mapping[str, str], as_chapter: bool
) -> Document:
    is_chapter = as_chapter and BEGIN not in file.text
    macros = (_macros_of_book(path, root, given) if is_chapter else None) or Macros(given)
    joiner = Joiner(path, root)
    whole = joiner.whole(file)
    deadline = Deadline(str(path), len(whole.text), FINDING_SECONDS)
    return deadline.run(lambda: _document(macros.expanded(whole), joiner))


def _document(source: Passage, joiner: Joiner) -> Document:
    builder = Builder(source)
    builder.comments, builder.warnings = joiner.comments, joiner.warnings
    builder.hide(0, _end_of_preamble(builder.source))
    text = builder.apply_hiding()
    DelimiterScanner(builder, 0, len(text), markdown=False).scan([])
    _find_headings(builder)
    document = builder.document(list(dict.fromkeys(joiner.files)))
    return document._replace(absent=tuple(dict.fromkeys(joiner.absent)))


def _end_of_preamble(source: Passage) -> int:
    return max(source.text.find(BEGIN), 0)


def _find_headings(builder: Builder) -> None:
    arguments = Arguments(builder.source)
    for heading in _HEADING.finditer(builder.source.text):
        if heading.start() >= arguments.at:
            arguments.at = heading.end()
            arguments.optional()
            title, level = arguments.text(), _LEVELS.index(heading[1]) + 1
            builder.add_heading(title, level, heading.start(), arguments.at)
