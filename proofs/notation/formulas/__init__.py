"""LaTeX and Unicode formulas to terms, and terms to LaTeX.

Text becomes `tokens`; `brackets` pairs them; `chains` finds the links. The `parser`, helped by one
module for each kind of construct, makes a `draft` of a link, and `notation` finishes it. `attempts`
repeats the parse for every choice that the text leaves open, and `reading` gathers the results.
"""

from .errors import FormulaError
from .latex_printer import to_latex
from .links import Link, Reading, read_formula, read_statement, spelling, whole
from .names import canonical
from .notation import Notation

__all__ = [
    "FormulaError", "Link", "Notation", "Reading", "canonical", "read_formula", "read_statement",
    "spelling", "to_latex", "whole",
]  # fmt: skip
