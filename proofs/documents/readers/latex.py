"""Reads LaTeX: joins the included files, drops comments and code, and expands macros."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...errors import InputError
from ..document import Findings
from ..passage import MAX_BYTES, Location, Passage, read_text
from .delimiters import Scanner
from .macros import Arguments, Macros

BEGIN = "\\begin{document}"
MAX_BOOKS = 4  # that are searched for a chapter
MAX_INCLUSIONS = 2_000
MAX_INCLUSION_DEPTH = 30
_SPECIAL = re.compile(
    r"(?P<comment>%.*\n?[ \t]*)|(?P<false>\\iffalse(?![A-Za-z]))|\\let\s*\\\w+\s*=?\s*\\iffalse"
    r"|\\begin\{(?P<code>[vV]erbatim\*?|lstlisting|minted|comment|alltt|tikzpicture|filecontents\*?)\}"
    r"|(?P<verb>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).{0,500}?(?P=mark)"
    r"|\\(?:url|href|lstinline)\{[^{}\n]*\})"
    r"|\\(?P<how>input|include|subfile|usepackage)(?![A-Za-z])(?:\[[^\[\]]*\])?\s*"
    r"(?:\{(?P<braced>[^{}#\\]*)\}|(?P<bare>[\w./-]+))"
    r"|(?P<stop>\\end\{document\}|\\endinput(?![A-Za-z]))|\\."
)
_CONDITIONAL = re.compile(r"%.*|\\(if(?!f\b|thenelse)[A-Za-z@]*|else\b|fi\b)|\\.")
_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_HEADING = re.compile(rf"\\({'|'.join(_LEVELS)})(?![A-Za-z])\*?")


class _Joiner:
    def __init__(self, main: Path, root: Path) -> None:
        self.main, self.root = main, root.resolve()
        self.files = [str(main)]
        self.comments: list[tuple[Location, str]] = []
        self.warnings: list[tuple[Location, str]] = []
        self.characters = 0

    def joined(self, source: Passage, open_files: tuple[Path, ...]) -> Passage:
        text, parts = source.text, []
        copied = at = 0
        while match := _SPECIAL.search(text, at):
            at = match.end()
            if not match.lastgroup:
                continue
            parts.append(source.part(copied, match.start()))
            if match["comment"]:
                self.comments.append((source.locate(match.start()), match[0].lstrip("%").strip()))
                if text.startswith("\n", at) or text[match.start() - 1 : match.start()].isalpha():
                    parts.append(Passage.at("\n", source.locate(match.start())))
            elif match["false"]:
                at = _end_of_false(text, at)
            elif match["code"]:
                end = text.find(f"\\end{{{match['code']}}}", at)
                at = len(text) if end < 0 else end + len(match["code"]) + len("\\end{}")
            elif match["stop"]:
                at = len(text)
            elif match["how"]:
                for name in (match["braced"] or match["bare"] or "").split(","):
                    parts += self.included(name.strip(), match, source, open_files)
            copied = at
        return Passage.joined([*parts, source.part(copied, len(text))])

    def included(
        self, name: str, match: re.Match[str], source: Passage, open_files: tuple[Path, ...]
    ) -> list[Passage]:
        is_package = match["how"] == "usepackage"
        names = [name + ".sty"] if is_package else [name + ".tex", name]
        folders = (self.main.parent, open_files[-1].parent, self.root)
        candidates = [folder / spelling for folder in folders for spelling in names]
        inside = [path for path in candidates if self.is_inside(path)]
        path = next((path for path in inside if os.path.isfile(path)), None)
        if is_package and (path is None or str(path) in self.files):
            return []
        if path is None and not {*candidates[:2]} <= {*inside}:
            raise source.error(f"{name} lies outside the project, {self.root}", match.start())
        if path is None:
            self.warnings.append(
                (source.locate(match.start()), f"{name} is not found, so not read")
            )
            return []
        if path.resolve() in (other.resolve() for other in open_files):
            raise source.error(f"{name} includes itself, directly or through others", match.start())
        text = read_text(path)
        self.files.append(str(path))
        self.characters += len(text)
        too_many = len(self.files) > MAX_INCLUSIONS or len(open_files) > MAX_INCLUSION_DEPTH
        if too_many or self.characters > MAX_BYTES:
            raise source.error(
                "the included files are too many, too deep or too long", match.start()
            )
        return [self.joined(Passage.of_file(text, str(path)), (*open_files, path))]

    def is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)


def _end_of_false(text: str, at: int) -> int:
    depth = 0
    for match in _CONDITIONAL.finditer(text, at):
        if match[1] in ("else", "fi") and not depth:
            return match.end()
        depth += (match[1] or "").startswith("if") - (match[1] == "fi")
    return len(text)


def _books_above(chapter: Path, root: Path) -> Iterator[Passage]:
    folders = (folder for folder in chapter.parents if folder.is_relative_to(root))
    for path in (path for folder in folders for path in sorted(folder.glob("*.tex"))):
        with suppress(InputError):
            is_inside = path.resolve().is_relative_to(root) and path.is_file()
            if is_inside and BEGIN in (text := read_text(path)):
                yield Passage.of_file(text, str(path))


def macros_of_book(chapter: Path, root: Path, given: Mapping[str, str]) -> Macros | None:
    """Those that the preamble defines, of a document in the project that includes this file."""
    chapter, root = chapter.resolve(), root.resolve()
    for book in islice(_books_above(chapter, root), MAX_BOOKS):
        path = Path(book.locate(0).file)
        joiner, macros = _Joiner(path, root), Macros(given)
        with suppress(InputError):
            whole = joiner.joined(book, (path,))
            if chapter in (Path(file).resolve() for file in joiner.files):
                macros.expanded(whole.part(0, max(whole.text.find(BEGIN), 0)))
                return macros
    return None


def read(file: Passage, path: Path, root: Path, macros: Macros) -> tuple[Findings, list[str]]:
    """The findings, and the names of the files that were read."""
    joiner = _Joiner(path, root)
    findings = Findings(macros.expanded(joiner.joined(file, (path,))))
    findings.comments, findings.warnings = joiner.comments, joiner.warnings
    findings.hide(0, max(findings.source.text.find(BEGIN), 0))
    text = findings.apply_hiding()
    Scanner(findings, 0, len(text), markdown=False).scan([])
    arguments = Arguments(findings.source)
    for heading in _HEADING.finditer(text):
        if heading.start() >= arguments.at:
            arguments.at = heading.end()
            arguments.optional()
            title = arguments.text()
            findings.add_heading(
                title, _LEVELS.index(heading[1]) + 1, heading.start(), arguments.at
            )
    return findings, list(dict.fromkeys(joiner.files))
