"""Opens a document with the reader for its format."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate, pairwise
from os import PathLike
from pathlib import Path

from ...errors import InputError
from ..document import Document, Findings
from ..passage import Passage, read_text
from . import markdown, undelimited
from .macros import Macros

FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".myst", ".qmd", ".rmd", ".txt"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".latex"), "latex"),
    ".rst": "restructured",
    ".ipynb": "notebook",
}


def read_document(
    file: str | PathLike[str],
    root: Path | None = None,
    macros: Mapping[str, str] | None = None,
    as_chapter: bool = False,
) -> Document:
    r"""`\input` reads only below `root`. `macros` maps names to bodies, with `#1` for arguments.

    `as_chapter` lets a LaTeX file use the macros of the document that includes it.
    """
    path, known = Path(file), Macros(macros or {})
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise InputError(f"a document's name must end in one of {', '.join(FORMATS)}", str(path))
    source = Passage.of_file(read_text(path), str(path))
    if kind == "latex":
        from . import latex

        root = root or project_root(path)
        if as_chapter and latex.BEGIN not in source.text:
            known = latex.macros_of_book(path, root, macros or {}) or known
        findings, files = latex.read(source, path, root, known)
        return findings.document(files)
    if kind == "restructured":
        from . import restructured

        findings = Findings(source)
        restructured.read(findings)
    else:
        cells = [source]
        if kind == "notebook":
            from .notebook import markdown_cells

            cells = markdown_cells(source)
        findings = Findings(Passage.joined(cells or [source.part(0, 0)]))
        markdown.read(findings, list(pairwise([0, *accumulate(len(cell.text) for cell in cells)])))
    _expand_macros(findings, known)
    undelimited.find_formulas(findings)
    if not findings.headings:
        undelimited.find_headings(findings)
    return findings.document([str(path)])


def project_root(path: Path) -> Path:
    """The nearest folder above a file that holds `.git` or `pyproject.toml`, or else its own."""
    folders = path.resolve().parents
    marked = (f for f in folders if (f / ".git").exists() or (f / "pyproject.toml").exists())
    return next(marked, folders[0])


def _expand_macros(findings: Findings, macros: Macros) -> None:
    """Outside LaTeX, macros are defined in formulas or between them, and used only in formulas."""
    formulas, at = [], 0
    for formula in sorted(findings.formulas, key=lambda formula: formula.start):
        _define_in_prose(findings, macros, at, formula.start)
        source, at = macros.expanded(formula.source), formula.end
        if source.text.strip():
            formulas.append(formula._replace(source=source))
        else:
            findings.hide(formula.start, formula.end)
    _define_in_prose(findings, macros, at, len(findings.source.text))
    findings.formulas = formulas


def _define_in_prose(findings: Findings, macros: Macros, start: int, end: int) -> None:
    if "\\" in findings.source.text[start:end]:
        for first, last in macros.defined_in(findings.source.part(start, end)):
            findings.hide(start + first, start + last)
