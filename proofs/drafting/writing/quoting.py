"""A document's text as a string or a comment of a Python file, where it must stay text."""

from __future__ import annotations

import re
from textwrap import wrap

from ...reports.terminal import printable

WIDTH = 88  # ruff's default
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")
# What Python, a linter or a formatter would take for an instruction.
_DIRECTIVE = re.compile(
    r"#|\b(?:coding|type|fmt|ruff|isort|flake8|yapf|mypy)(?=\s*[:=])|noqa", re.I
)


def literal(text: str) -> str:
    """A string literal with this value, spelled as ruff would."""
    if text.isprintable() and "\\" in text and '"' not in text and not text.endswith("\\"):
        return f'r"{text}"'
    quote = "'" if text.count('"') > text.count("'") else '"'
    return quote + printable(text.replace("\\", "\\\\").replace(quote, "\\" + quote)) + quote


def literals(text: str, width: int) -> list[str]:
    """Literals to stand one under the other, with this value together."""
    pieces = [""]
    for word in re.findall(r"\\?[^ /\\]{1,24}[ /]?|[ /\\]", text):
        if pieces[-1] and len(literal(pieces[-1] + word)) > width:
            pieces.append("")
        pieces[-1] += word
    return list(map(literal, pieces))


def plain(text: str, longest: int) -> str:
    """On one line, and cut short between words if that is possible."""
    text = " ".join(text.translate(_TYPOGRAPHY).split())
    return text if len(text) <= longest else text[: longest - 3].rsplit(" ", 1)[0] + " ..."


def _inert(text: str) -> str:
    return _DIRECTIVE.sub(lambda found: f"{found[0][:-1]}'{found[0][-1]}'", printable(text))


def comment(text: str, width: int) -> list[str]:
    lines = wrap(_inert(text.translate(_TYPOGRAPHY)), width - 2, break_on_hyphens=False)
    return [f"# {line}" for line in lines]


def excerpt(text: str, width: int) -> str:
    """A comment that is still no Python once its `#` is removed."""
    return f"# `{plain(_inert(plain(text, width)), width - 5)}`"
