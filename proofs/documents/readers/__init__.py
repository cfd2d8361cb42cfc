"""Opens a document with the reader for its format.

markdown, notebook, restructured, latex   one format each; they fill in a `builder`
inclusions    joins the files of a LaTeX document
macros        expands the author's macros
delimiters    finds the formulas between `$` and the like
undelimited   finds the formulas that have no delimiters
bare_headings finds the headings that have no markup
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from os import PathLike
from pathlib import Path

from ...errors import InputError
from ..deadline import FINDING_SECONDS, Deadline
from ..document import Document
from ..passage import Passage, read_text, require_short
from . import markdown
from .bare_headings import find_headings
from .builder import Builder
from .macros import Macros, expand_in_formulas
from .undelimited import find_formulas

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
    path = Path(file)
    kind = FORMATS.get(path.suffix.lower())
    if kind is None:
        raise InputError(f"a document's name must end in one of {', '.join(FORMATS)}", str(path))
    source = Passage.of_file(read_text(path), str(path))
    if kind == "latex":
        from . import latex  # a format's own module is loaded on need

        return latex.read(source, path, root or _project_root(path), macros or {}, as_chapter)
    cells = [source]
    if kind == "notebook":
        from .notebook import markdown_cells

        cells = markdown_cells(source) or [source.part(0, 0)]
    text = Passage.joined(cells)
    require_short(text)
    if kind == "restructured":
        from . import restructured

        marked_up = partial(restructured.read, text)
    else:
        marked_up = partial(markdown.read, text, [len(cell.text) for cell in cells])
    deadline = Deadline(str(path), len(text.text), FINDING_SECONDS)
    return deadline.run(lambda: _completed(marked_up(), macros or {}).document([str(path)]))


def _completed(builder: Builder, macros: Mapping[str, str]) -> Builder:
    """With what the format does not mark."""
    expand_in_formulas(builder, Macros(macros))
    find_formulas(builder)
    if not builder.headings:
        find_headings(builder)
    return builder


def _project_root(path: Path) -> Path:
    """The nearest folder above a file that holds `.git` or `pyproject.toml`, or else its own."""
    folders = path.resolve().parents
    marked = (f for f in folders if (f / ".git").exists() or (f / "pyproject.toml").exists())
    return next(marked, folders[0])
