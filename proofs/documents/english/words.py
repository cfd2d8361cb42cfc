"""A document as a stream of words, in which a formula is one word and layout plays no part."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

from ..document import Document

STOP, FORMULA = ".", "#"
_AROUND = 6
_MORE = "(?:more|greater|larger|bigger|higher|further|farther)"
_LESS = "(?:less|fewer|smaller|lower|closer)"
# Phrases that mean the same, and the one word that stands for them.
_SYNONYMS = {
    "at_most": rf"at most|not? {_MORE} than|(?:does not|do not|cannot|never) exceeds?|not exceeding"
    rf"|(?:upper[-\s]bounded|bounded (?:from )?above|bounded) by|{_LESS} than or equal to",
    "at_least": rf"at least|not? {_LESS} than|(?:lower[-\s]bounded|bounded (?:from )?below) by"
    rf"|{_MORE} than or equal to",
    "more_than": rf"(?:strictly )?{_MORE} than",
    "less_than": rf"(?:strictly )?{_LESS} than",
    "iid": r"i\.\s?i\.\s?d\b\.?|independent(?:ly)?,? (?:and )?identically distributed",
    "iff": "if,? and only if|exactly when|precisely when",
    "floor": "(?:integer|whole) part",
    "about": "approximately|roughly|around",
    "not": r"\w+n['’]t|cannot",
}
_PHRASES = "|".join(
    f"(?P<{word}>(?:{phrases})(?![a-z]))".replace(" ", r"\s+")
    for word, phrases in _SYNONYMS.items()
)
_TOKEN = re.compile(
    rf"\b(?:{_PHRASES})|(?P<skip>\\[a-z]+|\b(?:[a-z]\.){{2,}})"
    r"|(?P<number>(?:(?<![\w)-])[-−])?\d+(?:,\d{3})*(?:\.\d+)?(?:\s*(?:\\?%|per\s?cent)|[a-z]\b)?)"
    r"|(?P<word>[^\W\d_][^\W_]*)|(?P<stop>[.?!](?!\w)|(?<=\w)(?:[^\S\n]*+\n){2}\s*+(?=\w))",
)
# Quicker than IGNORECASE, and unlike `lower` it moves no offset.
_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_PERCENT = re.compile(r"\s*(?:\\?%|[Pp]er\s?cent)")
_PAUSE = re.compile(r"[,;][\s$~]*(?:\\[)\]]\s*)?$")
_BRITISH = re.compile(r"(?<=\w{3})is(?=e|ing|ation)")
_OPENING_RELATION = re.compile(
    r"\s*(?:(\\geq?(?:slant)?(?![a-z])|≥|>=)|\\leq?(?:slant)?(?![a-z])|≤|<=)"
)


def tokens(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[str, int]]:
    """Each word in lower case, with its offset."""
    before = min(start, 1)  # a sign is one only after certain characters
    part = text[start - before : end]
    for match in _TOKEN.finditer(part.translate(_LOWER), before):
        kind, word, offset = match.lastgroup, match[0].lower(), start - before + match.start()
        if kind == "word":
            yield _BRITISH.sub("iz", word) if "is" in word else word, offset
        elif kind == "number":
            typed = part[slice(*match.span())]  # 2m is not 2M
            yield _PERCENT.sub("%", typed).replace(",", ""), offset
        elif kind != "skip":
            yield STOP if kind == "stop" else str(kind), offset


def marker(formula: int) -> str:
    return f"{FORMULA}{formula}"


def _anonymous(word: str) -> str:
    return FORMULA if word[0] == FORMULA else word


class Words:
    """In `text` each word has a space on either side. `places` are its formulas' positions."""

    def __init__(self, document: Document) -> None:
        found: list[tuple[str, int]] = []
        self._source = document.text
        self.places: list[int] = []
        for number, span in enumerate(document.prose()):
            found += tokens(document.text, *span)
            for formula in document.formulas[number : number + 1]:
                if not formula.display and (opening := _OPENING_RELATION.match(formula.text)):
                    found.append(("at_least" if opening[1] else "at_most", formula.start))
                self.places.append(len(found))
                found.append((marker(number), formula.start))
                if formula.text.endswith("."):
                    found.append((STOP, formula.end - 1))
        self.words, self.offsets = [word for word, _ in found], [offset for _, offset in found]
        self.text = " " + "".join(f"{word} " for word in self.words)
        self._starts = list(accumulate((len(word) + 1 for word in self.words), initial=1))
        self._stops = [-1, *(i for i, word in enumerate(self.words) if word == STOP), len(found)]

    def position(self, in_text: int) -> int:
        return bisect_right(self._starts, in_text) - 1

    def in_text(self, offset: int) -> int:
        """Where in `text` the first word at or after an offset of the document starts."""
        return self._starts[self.position_at(offset)]

    def around(self, offset: int) -> list[str]:
        """The words on either side of an offset, by which it can be found after an edit."""
        middle = self.position_at(offset)
        places = range(middle - _AROUND, middle + _AROUND)
        return [_anonymous(self.words[i]) if 0 <= i < len(self.words) else STOP for i in places]

    def likeliest(self, around: list[str]) -> int | None:
        """The offset that has most of these words about it. A rare word counts for more."""
        positions: dict[str, list[int]] = {word: [] for word in around}
        for position, word in enumerate(map(_anonymous, self.words)):
            positions.get(word, []).append(position)
        votes = defaultdict[int, float](float)
        for distance, word in enumerate(around, -_AROUND):
            for position in positions[word]:
                votes[position - distance] += 1 + 1 / len(positions[word])
        inside = [position for position in votes if 0 <= position < len(self.words)]
        return self.offsets[max(inside, key=votes.__getitem__)] if inside else None

    def follows_a_pause(self, position: int) -> bool:
        """Whether a comma or a semicolon stands just before a word."""
        offset = self.offsets[position]
        return bool(_PAUSE.search(self._source, max(offset - 8, 0), offset))

    def position_at(self, offset: int) -> int:
        """Of the first word at or after an offset of the document."""
        return bisect_left(self.offsets, offset)

    def sentences(self) -> list[range]:
        return [range(low + 1, high) for low, high in pairwise(self._stops) if low + 1 < high]

    def sentence(self, position: int) -> range:
        after = bisect_left(self._stops, position)
        return range(self._stops[after - 1] + 1, self._stops[after])
