"""Joins a LaTeX file and those that it includes into one text, without comments and code."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..passage import MAX_CHARACTERS, Location, Passage, read_text, require_short

MAX_INCLUSIONS = 2_000
MAX_SEARCHES = 10_000  # for a file or a package, found or not
MAX_INCLUSION_DEPTH = 30
_SPECIAL = re.compile(
    r"(?P<comment>%.*\n?[ \t]*)|(?P<false>\\iffalse(?![A-Za-z]))|\\let\s*\\\w+\s*=?\s*\\iffalse"
    r"|\\begin\{(?P<code>[vV]erbatim\*?|lstlisting|minted|comment|alltt|tikzpicture|filecontents\*?)\}"
    r"|(?P<verb>\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[]).{0,500}?(?P=mark)"
    r"|\\(?:url|href|lstinline)\{[^{}\n]*\})"
    r"|\\(?P<how>input|include|subfile|usepackage)(?![A-Za-z])(?:\[[^\[\]]*\])?\s*"
    r"(?:\{(?P<braced>[^{}#\\]*)\}|(?P<bare>[\w./-]+))"
    r"|\\(?:sub)?(?:import|inputfrom|includefrom)\*?\s*"
    r"\{(?P<folder>[^{}#\\]*)\}\s*\{(?P<file>[^{}#\\]*)\}"
    r"|(?P<stop>\\end\{document\}|\\endinput(?![A-Za-z]))|\\."
)
_CONDITIONAL = re.compile(r"%.*|\\(if(?!f\b|thenelse)[A-Za-z@]*|else\b|fi\b)|\\.")


class Joiner:
    """Reads only below `root`. `open_files` are those that lead to the one being read."""

    def __init__(self, main: Path, root: Path) -> None:
        self._main, self._root = main, root.resolve()
        self._characters = self._searches = 0
        self.files = [str(main)]
        self.absent: list[str] = []
        self.comments: list[tuple[Location, str]] = []
        self.warnings: list[tuple[Location, str]] = []

    def whole(self, main: Passage) -> Passage:
        require_short(main)
        self._characters = len(main.text)
        return self._joined(main, (self._main,))

    def _joined(self, source: Passage, open_files: tuple[Path, ...]) -> Passage:
        text, parts = source.text, []
        copied = at = 0
        while match := _SPECIAL.search(text, at):
            at = match.end()
            if not match.lastgroup:
                continue
            parts.append(source.part(copied, match.start()))
            where = source.locate(match.start())
            if match["comment"]:
                self.comments.append((where, match[0].lstrip("%").strip()))
                if text.startswith("\n", at) or text[match.start() - 1 : match.start()].isalpha():
                    parts.append(Passage.at("\n", where))
            elif match["false"]:
                at = _end_of_false(text, at)
            elif match["code"]:
                closer = f"\\end{{{match['code']}}}"
                end = text.find(closer, at)
                at = len(text) if end < 0 else end + len(closer)
            elif match["stop"]:
                at = len(text)
            elif match["how"] or match["file"]:
                find = self._package if match["how"] == "usepackage" else self._input
                imported = match["file"] and os.path.join(match["folder"], match["file"])
                for name in (imported or match["braced"] or match["bare"] or "").split(","):
                    if path := find(name.strip().replace('"', ""), where, open_files[-1]):
                        parts.append(self._included(path, where, open_files))
            copied = at
        return Passage.joined([*parts, source.part(copied, len(text))])

    def _package(self, name: str, where: Location, including: Path) -> Path | None:
        """One of the project's own, the first time that it is used."""
        path = self._find([name + ".sty"], where, including)
        return None if str(path) in self.files else path

    def _input(self, name: str, where: Location, including: Path) -> Path | None:
        spellings = [name + ".tex", name]
        if path := self._find(spellings, where, including):
            return path
        if not all(self._is_inside(self._main.parent / spelling) for spelling in spellings):
            raise where.error(f"{name} lies outside the project, {self._root}")
        self.warnings.append((where, f"{name} is not found, so not read"))
        return None

    def _find(self, spellings: list[str], where: Location, including: Path) -> Path | None:
        self._searches += 1
        if self._searches > MAX_SEARCHES:
            raise where.error(f"a document may name at most {MAX_SEARCHES:,} files and packages")
        folders = (self._main.parent, including.parent, self._root)
        for path in (folder / spelling for folder in folders for spelling in spellings):
            if self._is_inside(path):
                if os.path.isfile(path):
                    return path
                self.absent.append(str(path))
        return None

    def _is_inside(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self._root)

    def _included(self, path: Path, where: Location, open_files: tuple[Path, ...]) -> Passage:
        if path.resolve() in (other.resolve() for other in open_files):
            raise where.error(f"{path.stem} includes itself, directly or through others")
        text = read_text(path)
        self.files.append(str(path))
        self._characters += len(text)
        if len(self.files) > MAX_INCLUSIONS or len(open_files) > MAX_INCLUSION_DEPTH:
            raise where.error(
                f"at most {MAX_INCLUSIONS:,} files may be included, {MAX_INCLUSION_DEPTH} deep"
            )
        if self._characters > MAX_CHARACTERS:
            raise where.error(
                f"with its files, a document may have at most {MAX_CHARACTERS:,} characters"
            )
        return self._joined(Passage.of_file(text, str(path)), (*open_files, path))


def _end_of_false(text: str, at: int) -> int:
    r"""The offset after the `\else` or `\fi` that ends an `\iffalse`."""
    depth = 0
    for match in _CONDITIONAL.finditer(text, at):
        word = match[1] or ""
        if word in ("else", "fi") and not depth:
            return match.end()
        if word == "fi":
            depth -= 1
        elif word.startswith("if"):
            depth += 1
    return len(text)
