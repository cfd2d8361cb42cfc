"""LaTeX and Unicode formulas to terms, and terms to LaTeX.

links          reads a formula link by link, in every way that it can be read
statement/     reads a formula as one claim or hypothesis, or refuses
lexing/        from text to tokens
grammar/       from tokens to a `draft`
attempts       repeats the parse for every choice that the text leaves open
notation       finishes a draft, by what the document's letters stand for
names          one name for all spellings of a symbol
latex_printer  a term as LaTeX
"""

from .errors import FormulaError
from .latex_printer import distinct, to_latex
from .links import Link, read_assumption, read_formula, spelling, whole
from .names import canonical
from .notation import Notation, Reading
from .statement.reading import read_statement

__all__ = [
    "FormulaError", "Link", "Notation", "Reading", "canonical", "distinct", "read_assumption",
    "read_formula", "read_statement", "spelling", "to_latex", "whole",
]  # fmt: skip
