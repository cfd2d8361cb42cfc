"""Prose with formulas in it, and its two forms: text, and HTML with MathML."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.terms import Term

if TYPE_CHECKING:
    from ..results import Verdict


class Name(NamedTuple):
    """Of a step or theorem."""

    text: str


Phrase = Sequence["str | Term | Name | Verdict"]  # a str is always shown as text
Line = tuple[str, Phrase]  # under a label, which may be empty


class Rich:
    """Shows as a small table, in a notebook and in a terminal."""

    def _lines(self) -> list[Line]:
        raise NotImplementedError

    def __repr__(self) -> str:
        from .typeset import plain_table

        return plain_table(self._lines())

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from .notebook import bundle
        from .typeset import Typesetter

        return bundle(repr(self), Typesetter(notebook=True).table(self._lines()))


def joined(parts: Sequence[Phrase], separator: str = ", ") -> Phrase:
    return [piece for i, part in enumerate(parts) for piece in ([separator] * (i > 0) + [*part])]
