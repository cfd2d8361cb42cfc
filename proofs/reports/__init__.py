"""Shows results. No verdict is made here.

formats                    one module for each `--format`
summaries, scan_wording    the plain text that formats share; `terminal` keeps it harmless
phrases, descriptions, answers   prose with formulas in it, about a result or a question on one
typeset, tables, notebook  those phrases as HTML, for a page or a notebook
proof_sketch               a certificate in words, in the `author_notation`
dependencies, graph, graph_layout   what rests on what
chains                     the links of a hypothesis, put together again
"""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from ..results import Report
from . import formats

if TYPE_CHECKING:
    from ..scanning.findings import Scan

FORMATS = tuple(sorted(path.stem for path in Path(formats.__file__).parent.glob("[a-z]*.py")))


def _module(format: str) -> ModuleType:
    return import_module(f".{format}", formats.__name__)


def render(report: Report, format: str, colour: bool = False, audit: bool = False) -> str:
    """`audit` adds to the text form the formula of everything that is assumed."""
    return str(_module(format).render(report, formats.Options(colour, audit)))


def render_scan(scan: Scan, format: str, colour: bool = False, everything: bool = False) -> str:
    """`everything` adds the proved and skipped steps, which JSON and JUnit always have."""
    return str(_module(format).render_scan(scan, formats.Options(colour, everything)))
