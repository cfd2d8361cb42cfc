"""Parses a statement that is given as text. Nothing in it is ever run."""

import ast
import re
import unicodedata
import warnings

from ..kernel.syntax import MAX_CHARACTERS, MAX_DIGITS, Unreadable
from ..kernel.terms import MAX_DEPTH
from .shorthands import call_node, placed

# `≈` is parsed as `is`, which has a comparison's precedence and no other use here.
_SIGNS = str.maketrans(
    {"≈": " is ", "≤": "<=", "≥": ">=", "≠": "!=", "∈": " in ", "\N{MINUS SIGN}": "-", "·": "*"}
    | {"\N{MULTIPLICATION SIGN}": "*", "\N{ZERO WIDTH NO-BREAK SPACE}": None}
)
_REMEDIES = {
    r"=>|=<": "write >= or <= for a comparison, and Implies(a, b) for an implication",
    r"\b(for|if|where|when)\b": "variables range over all reals; give conditions as hypotheses",
    r"(?<![<>=!])=(?!=)": "write == for an equation",
    r"[\\$]": "write Python syntax, such as log(x)/2, or put all of the LaTeX between $ signs",
    r"\|": "write Abs(x), not |x|",
    r"!(?!=)": "write factorial(n), not n!",
    r"\b\d+(\.\d*)? ?[^\W\d]|\) ?\w": "write * for a product",
}
_NUMBER_SETS = "\u2115\u2124\u211a\u211d"  # the double-struck N, Z, Q and R
_LIMITS = {  # that Python's parser meets first
    "integer string conversion": f"a numeral may have at most {MAX_DIGITS:,} digits",
    "too many nested": f"the brackets are nested more than {MAX_DEPTH} deep",
}


def limit_met(error: BaseException) -> str | None:
    """In our words, a limit at which Python gave up parsing."""
    if isinstance(error, RecursionError | MemoryError):
        return "a statement is nested too deeply, or has too many terms in one sum or product"
    return next((limit for words, limit in _LIMITS.items() if words in str(error)), None)


def parse_text(text: str) -> ast.expr:
    """The tree of a text, on one line. Each numeral's node holds its spelling as its `kind`."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"a statement may have at most {MAX_CHARACTERS:,} characters")
    if sign := re.search(r"\bis\b|#", text):
        raise Unreadable(f"`{sign[0]}` is not part of the statement syntax")
    if re.search(r"\d,000\b", text):
        raise Unreadable("write a number without commas, such as 1000")
    for letter in re.findall(r"[^\x00-\x7f]", text):  # Python would take these for parts of names
        if unicodedata.decomposition(letter).startswith("<super>"):
            raise Unreadable(
                f"`{letter}` is not part of the statement syntax; write ** for a power"
            )
        if letter in _NUMBER_SETS:
            raise Unreadable(f"`{letter}` is no set here; variables are real, or declared integer")
    source = " ".join(unicodedata.normalize("NFC", text).translate(_SIGNS).split())
    if not source:
        raise Unreadable("the statement is empty")
    if ":" not in source:
        source = re.sub(r"\blambda\b", "lambda_", source)
    tree = _parsed(source)
    _restore_spellings(tree, source.encode())
    return tree


def _parsed(source: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode="eval").body
    except SyntaxError as error:
        if limit := limit_met(error):
            raise Unreadable(limit) from None
        remedies = [remedy for sign, remedy in _REMEDIES.items() if re.search(sign, source)]
        raise Unreadable("; ".join([error.msg, *remedies[:1]])) from None
    except (ValueError, MemoryError) as error:
        raise Unreadable(limit_met(error) or str(error)) from None


def _restore_spellings(tree: ast.expr, encoded: bytes) -> None:
    """Puts back the numerals, the names and each `≈` as they were written."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Constant):
            node.kind = encoded[node.col_offset : node.end_col_offset].decode()
        if isinstance(node, ast.Name):  # Python merges look-alikes, such as the two epsilons
            node.id = encoded[node.col_offset : node.end_col_offset].decode()
        if isinstance(node, ast.Compare):
            for i, (op, right) in enumerate(zip(node.ops, node.comparators, strict=True)):
                if isinstance(op, ast.Is):
                    node.ops[i] = ast.Eq()
                    node.comparators[i] = placed(call_node("Approx", right), right)
