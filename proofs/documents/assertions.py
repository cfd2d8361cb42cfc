"""Tells the relations that a text asserts from the conditions that it puts on them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from .clauses import of_other_clauses
from .english.words import FORMULA, STOP, Words, marker
from .mathematics.occurrences import Occurrence
from .mathematics.paper import Role

LASTING = frozenset("let suppose assume assuming take taking choose set fix put define".split())  # noqa: SIM905
_CONDITIONAL = LASTING | set("for when whenever if where with given provided at under".split())  # noqa: SIM905
_FILLERS = frozenset("all any every each some that real integer integers also now and a an".split())  # noqa: SIM905
_UNASSERTED = frozenset(
    """suffices suffice sufficient need needs want require requires solve solving event not wrong
    mistake false incorrect contradiction would whether unless until probability enough large
    small some exists condition means equivalent or""".split()  # noqa: SIM905
)


_UNIVERSAL = frozenset(("all", "any", "every", "each"))
_WHOLE = frozenset(("integer", "integers", "whole", "natural"))
# After a condition, one of these goes on to narrow it in words.
_NARROWING = frozenset(
    """that which whose such except but other satisfying in of on near close outside
    divisible dividing""".split()  # noqa: SIM905
)
_KINDS = frozenset("be is a an any integer integers real number numbers arbitrary fixed".split())  # noqa: SIM905
# A clause with only these words says nothing that its formulas do not.
_PLAIN = _FILLERS | frozenset(
    """for if when whenever with then we have has one get obtain it is true holds hold the
    inequality bound fact elementary note notice observe recall remark use clearly obviously indeed
    moreover further furthermore finally in particular so thus hence therefore always number
    numbers""".split()  # noqa: SIM905
)
_TRAILING = frozenset(("for", "if", "when", "whenever"))
_REASONS, _CONSEQUENCES = ("since", "because"), ("so", "thus", "hence", "therefore")
_LONGEST_PLAIN = 60  # words in a sentence
_MOST_CONDITIONS = 50  # on one relation; more are the cells of a table


class Assertion(NamedTuple):
    """A relation that is no condition, with the conditions that the text puts on it."""

    occurrence: Occurrence
    conditions: tuple[Occurrence, ...]
    hedged: bool  # its sentence may be asking for it or denying it
    chained: bool
    narrowed: bool  # words add to a condition, as in "x > 0 that solve this"
    whole: bool  # words may say that its letters are integers
    ranged: frozenset[str]  # the letters whose range its clause gives, with no word more
    universal: frozenset[str]  # those of them that come after "for all"


def _cue(found: Occurrence, words: Words, cues: dict[str, str]) -> str | None:
    """The word that makes a formula a condition. `cues` holds those of earlier formulas."""
    link = found.link
    is_bound = link and link.joint == "gap" and _has_lone_side(found)
    if found.role is Role.PREMISE or is_bound or (link and link.joint in ("if", "forall")):
        return "if"
    position = words.places[found.number] - 1
    while position >= 0 and words.words[position] in _FILLERS:
        position -= 1
    word = words.words[position] if position >= 0 else ""
    if word == "case" and (not position or words.words[position - 1] in (STOP, "the")):
        return "if"
    listed = words.words[position + 1] == "and" or _has_lone_side(found)
    return word if word in _CONDITIONAL else cues.get(word) if listed else None


def _has_lone_side(found: Occurrence) -> bool:
    terms = [reading.term for reading in found.readings]
    return any(term.op == "in" or any(side.op == "var" for side in term.args[:2]) for term in terms)


def _letters(found: Occurrence) -> frozenset[str]:
    return frozenset().union(*(reading.term.free for reading in found.readings))


def chains_in(members: list[Occurrence]) -> list[list[Occurrence]]:
    chains: dict[object, list[Occurrence]] = {}
    for found in members:
        chains.setdefault((found.number, found.link and found.link.clause), []).append(found)
    return list(chains.values())


def conditions_in(chains: list[list[Occurrence]], words: Words) -> dict[Occurrence, str]:
    """The conditions among one sentence's relations, each with the word that makes it one."""
    cues: dict[str, str] = {}
    conditions: dict[Occurrence, str] = {}
    has_claim = False
    for chain in chains:
        cue = _cue(chain[0], words, {} if has_claim and _is_a_new_claim(chain[0], words) else cues)
        has_claim |= not cue
        if cue:
            cues[marker(chain[0].number)] = cue
            conditions |= dict.fromkeys(chain, cue)
    return conditions


def _is_a_new_claim(found: Occurrence, words: Words) -> bool:
    """As the last formula of "A for C, and B" is. It does not go on with the list of conditions."""
    position = words.places[found.number]
    sides = [reading.term.args[:2] for reading in found.readings if reading.term.args[1:]]
    is_of_both = any(left.free == right.free for left, right in sides)
    if words.words[position - 1] != "and" or (_has_lone_side(found) and not is_of_both):
        return False
    has_its_own = not _TRAILING.isdisjoint(words.words[position + 1 : position + 2])
    is_series = words.words[max(position - 3, 0)][0] == words.words[position - 2][0] == FORMULA
    return has_its_own or (words.follows_a_pause(position - 1) and not is_series)


def assertions(occurrences: list[Occurrence], words: Words) -> Iterator[Assertion]:
    """Of one section. "Let" and "suppose" last until their letter is introduced again."""
    sentences: dict[range, list[Occurrence]] = {}
    for found in occurrences:
        sentences.setdefault(words.sentence(words.places[found.number]), []).append(found)
    standing: dict[str, tuple[_Sentence, list[Occurrence]]] = {}
    for span, members in sentences.items():
        sentence = _Sentence(span, members, words)
        standing |= {letter: (sentence, given) for letter, given in sentence.lasting().items()}
        for chain in sentence.chains:
            for found in (found for found in chain if found not in sentence.conditions):
                earlier = [standing[x] for x in sorted(_letters(found)) if x in standing]
                yield sentence.assertion(found, len(chain) > 1, earlier)


class _Sentence:
    def __init__(self, span: range, members: list[Occurrence], words: Words) -> None:
        self._span, self._members, self._words = span, members, words
        self.chains = chains_in([m for m in members if m.link is None or m.link.relation])
        self.conditions = conditions_in(self.chains, words)
        self._replaced = of_other_clauses(self.chains, self.conditions, words)
        self._markers = {marker(found.number) for found in self.conditions}
        said = set(words.words[span.start : span.stop])
        self._hedged, self.whole = not _UNASSERTED.isdisjoint(said), not _WHOLE.isdisjoint(said)

    def lasting(self) -> dict[str, list[Occurrence]]:
        """The conditions that outlast the sentence, by letter."""
        found: dict[str, list[Occurrence]] = {}
        for condition, cue in self.conditions.items():
            for letter in _letters(condition) if cue in LASTING else ():
                found.setdefault(letter, []).append(condition)
        return found

    def assertion(
        self, found: Occurrence, chained: bool, earlier: list[tuple[_Sentence, list[Occurrence]]]
    ) -> Assertion:
        groups = [*(given for _, given in earlier), self.conditions]
        if sum(map(len, groups)) > _MOST_CONDITIONS:
            return Assertion(found, (), True, chained, True, False, frozenset(), frozenset())
        replaced = self._replaced.get(found, ())
        given = tuple(dict.fromkeys(c for group in groups for c in group if c not in replaced))
        ranges = self._ranges if self._is_plain_around(found) else {}
        return Assertion(
            found,
            given,
            hedged=self._hedged or found.role in (Role.EQUIVALENT, Role.ALTERNATIVE),
            chained=chained,
            narrowed=any(map(self._is_narrowed, given)),
            whole=self.whole or any(sentence.whole for sentence, _ in earlier),
            ranged=frozenset(ranges),
            universal=frozenset(letter for letter in ranges if ranges[letter]),
        )

    def _is_narrowed(self, condition: Occurrence) -> bool:
        start = self._words.places[condition.number] + 1
        after = self._words.words[start : start + _LONGEST_PLAIN] or [STOP]
        if after[0] in ("be", "is"):
            return next((word for word in after if word not in _KINDS), STOP) not in (STOP, "and")
        return after[0] in _NARROWING

    def _is_plain_around(self, found: Occurrence) -> bool:
        """Whether plain words fill its clause, which "since" may start and "so" may end."""
        if len(self._span) > _LONGEST_PLAIN:
            return False
        words, at = self._words.words, self._words.places[found.number]
        before = takewhile(lambda word: word not in _REASONS, words[self._span.start : at][::-1])
        after = takewhile(lambda word: word not in _CONSEQUENCES, words[at : self._span.stop])
        clause = {*before, *after}
        has_its_conditions = self._markers <= clause
        return has_its_conditions and all(w in _PLAIN or w[0] == FORMULA for w in clause)

    @cached_property
    def _ranges(self) -> dict[str, bool]:
        """Each letter that has a range of its own, and whether "for all" leads to that."""
        ranges: dict[str, bool] = {}
        for found in self._members:
            if len(letters := _letters(found)) != 1:
                continue
            lead, (letter,) = self._lead(found), letters
            is_universal = not _UNIVERSAL.isdisjoint(lead)
            if found in self.conditions:
                is_universal |= bool(found.link and found.link.joint == "forall")
                ranges[letter] = is_universal or ranges.get(letter, False)
            elif found.is_mention and is_universal and "real" in lead:
                ranges[letter] = True
        return ranges

    def _lead(self, found: Occurrence) -> list[str]:
        """The fillers before a formula, and before the conditions and names listed ahead of it."""
        listed = self._markers | {marker(m.number) for m in self._members if m.is_mention}
        before = self._words.words[self._span.start : self._words.places[found.number]]
        return list(takewhile(lambda word: word in _FILLERS or word in listed, reversed(before)))
