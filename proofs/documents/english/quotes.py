"""Quoted words, and the places where a document has them.

In a quote, `$...$` and `{}` are holes that are matched by meaning, `...` stands for a few words,
`(a|b c)` for alternatives, and `stem*` for any ending. `a ~ b` is `a ... b` in either order.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ...errors import InputError
from ..passage import Span
from .lexicon import FILLERS, alike, is_essential, is_ordered, is_telling
from .words import FORMULA, STOP, Words, tokens

LONGEST_GAP = 10
_MOST_INSERTED = 4
_MOST_LISTED, _DEEPEST_BRANCH = 100, 8
_PIECE = re.compile(r"(\$[^$]+\$|\{\}|\.\.\.|[()|~]|\w+\*)")
# After one of these, the quoted words no longer say what they said.
_DENIAL = r"(?:not|non|no|never|neither|nor|without) |(?:about|almost|nearly|pairwise) (?=[a-z])"
_DENIED = re.compile(rf" (?:{_DENIAL})(?:(?:necessarily|always|be|an?|the) )?[a-z]?$")
_GAP = rf"(?:(?!{_DENIAL})[^ .]\S* ){{0,{LONGEST_GAP}}}?"
_NOTHING = "(?!)"
Spellings = Callable[[str], list[str]]  # the document's words that can fill a hole


def _either(patterns: Iterable[str]) -> str:
    return "|".join(patterns) or _NOTHING


def _any_word(words: list[str], depth: int = _DEEPEST_BRANCH) -> str:
    """Branches letter by letter, or each of n formulas would be held against n alternatives."""
    if len(words) <= _MOST_LISTED or not depth:
        return "|".join(map(re.escape, words)) if words else _NOTHING
    return "|".join(
        f"{re.escape(first)}(?:{_any_word([word[1:] for word in group], depth - 1)})"
        for first, group in groupby(sorted(words), key=lambda word: word[:1])
    )


def _is_denied(text: str, start: int) -> bool:
    return bool(_DENIED.search(text, max(start - 40, 0), start + text[start].isalpha()))


class Found(NamedTuple):
    position: int  # of its first word
    holes: list[tuple[str, int]]  # each with the position of its word


class _Element(NamedTuple):
    pattern: str
    word: str | None  # None for a hole


def _fits(element: _Element, word: str) -> bool:
    if re.fullmatch(element.pattern, f"{word} "):
        return True
    return element.word is not None and alike(element.word, word)


def _is_needed(element: _Element, is_paraphrase: bool) -> bool:
    if element.word is None:
        return True
    return is_essential(element.word) if is_paraphrase else element.word not in FILLERS


def _in_either_order(pieces: list[str]) -> list[str]:
    """Spells out `a ~ b`. As `re.split` gives them, words and special pieces alternate."""
    if "~" not in pieces:
        return pieces
    first, second = pieces[: pieces.index("~")], pieces[pieces.index("~") + 1 :]
    forward, backward = (
        ["(", *one, ")", "", "...", "", "(", *other, ")"]
        for one, other in ((first, second), (second, first))
    )
    return ["", *forward, "", "|", "", *backward, ""]


class Quote:
    def __init__(self, text: str, spellings: Spellings = lambda hole: []) -> None:
        self.holes: list[str] = []
        self._parts: list[_Element | str] = []  # with the brackets and gaps between them
        pieces = _in_either_order(_PIECE.split(text))
        if any("$" in words for words in pieces[::2]) or "~" in pieces:
            raise InputError(f"the quote {text!r} has an unclosed $, or more than one ~")
        body = "".join(
            self._pattern(piece, i % 2 == 1, spellings) for i, piece in enumerate(pieces)
        )
        try:
            self._whole = re.compile(rf"(?<= )(?=(?:{body}))")
        except re.error:
            raise InputError(f"the brackets do not pair in the quote {text!r}") from None
        if self._whole.search(" "):
            raise InputError(f"the quote {text!r} could be met by no words at all")

    @property
    def _elements(self) -> list[_Element]:
        return [part for part in self._parts if isinstance(part, _Element)]

    def _pattern(self, piece: str, special: bool, spellings: Spellings) -> str:
        if not special:
            words = [word for word, _ in tokens(piece) if word != STOP]
            found = [_Element(f"{re.escape(word)} ", word) for word in words]
        elif piece[0] in "${":
            self.holes.append(piece)
            found = [_Element(f"({_any_word(spellings(piece))}) ", None)]
        elif piece.endswith("*"):
            found = [_Element(rf"{piece[:-1].lower()}\S* ", piece[:-1].lower())]
        else:
            self._parts.append({"...": _GAP, "(": "(?:"}.get(piece, piece))
            return str(self._parts[-1])
        self._parts += found
        return "".join(element.pattern for element in found)

    def find(self, words: Words, span: Span) -> Iterator[Found]:
        text = words.text
        for match in self._whole.finditer(text, *map(words.in_text, span)):
            start = match.start()
            if not _is_denied(text, start):
                filled = [(hole, match.start(i)) for i, hole in enumerate(self.holes, 1)]
                holes = [(hole, words.position(at)) for hole, at in filled if at >= 0]
                yield Found(words.position(start), holes)

    def reworded(
        self, words: Words, passage: range, paraphrased_at: int | None = None
    ) -> Found | None:
        """The quote in a few words of the document, with synonyms, and other words between.

        The order is free too, unless it tells two holes apart, or the sides of "at most". In a
        paraphrase, which is taken to stand at that position, only the essential words are needed.
        """
        pattern = self._over_positions(words, passage, is_paraphrase=paraphrased_at is not None)
        match = re.search(f"(?<= )(?:{pattern})", " " + "".join(f"{at} " for at in passage))
        if match is None:
            return None
        met = [int(at) for at in match.groups() if at]
        position = min(met, default=None) if paraphrased_at is None else paraphrased_at
        filled = [
            at for e, at in zip(self._elements, match.groups(), strict=True) if e.word is None
        ]
        holes = [(hole, int(at)) for hole, at in zip(self.holes, filled, strict=True) if at]
        return None if position is None else Found(position, holes)

    def _over_positions(self, words: Words, passage: range, is_paraphrase: bool) -> str:
        """A pattern for the positions of the passage's words, with a group for each element."""
        said = {str(at): words.words[at] for at in passage}
        starts = {str(at): words.in_text(words.offsets[at]) for at in passage}
        asserted = [at for at in said if not _is_denied(words.text, starts[at])]
        ordered = len(set(self.holes)) > 1 or any(is_ordered(e.word or "") for e in self._elements)
        idle = [at for at, word in said.items() if word[0] != FORMULA and not is_telling(word)]
        between = f"(?:(?:{_either(idle)}) ){{0,{_MOST_INSERTED}}}?"
        pattern = ""
        for part in self._parts:
            if isinstance(part, _Element):
                fitting = f"({_either(at for at in asserted if _fits(part, said[at]))}) "
                pattern += f"(?:{between}{fitting})" if ordered else rf"(?:(?=(?:\d+ )*?{fitting}))"
                if not _is_needed(part, is_paraphrase):
                    pattern += "?" if ordered else "?+"
            elif ordered or part != _GAP:
                pattern += part
        return pattern

    def remains(self, words: Words, span: Span) -> dict[int, float]:
        """For each place that has some of the quote, how much. A rare word counts for more."""
        weights: dict[int, dict[str, float]] = {}
        for pattern, _ in self._elements:
            found = re.compile(f"(?<= ){pattern}").finditer(words.text, *map(words.in_text, span))
            positions = [words.position(match.start()) for match in found]
            for position in positions:
                weights.setdefault(position, {})[pattern] = 1 + 1 / len(positions)
        scores = {}
        for position in weights:
            near: dict[str, float] = {}
            for other in range(position, position + LONGEST_GAP):
                near |= weights.get(other, {})
            scores[position] = sum(near.values())
        return scores
