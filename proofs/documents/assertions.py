"""Tells the relations that a text asserts from the conditions that it puts on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from .english.words import Words, marker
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


class Assertion(NamedTuple):
    """A relation that is no condition, with the conditions that the text puts on it."""

    occurrence: Occurrence
    conditions: tuple[Occurrence, ...]
    hedged: bool  # its sentence may be asking for it or denying it
    chained: bool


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
    for chain in chains:
        if cue := _cue(chain[0], words, cues):
            cues[marker(chain[0].number)] = cue
            conditions |= dict.fromkeys(chain, cue)
    return conditions


def assertions(occurrences: list[Occurrence], words: Words) -> Iterator[Assertion]:
    """Of one section. "Let" and "suppose" last until their letter is introduced again."""
    sentences: dict[range, list[Occurrence]] = {}
    for found in occurrences:
        if found.link is None or found.link.relation:
            sentences.setdefault(words.sentence(words.places[found.number]), []).append(found)
    standing: dict[str, list[Occurrence]] = {}
    for sentence, members in sentences.items():
        chains = chains_in(members)
        conditions = conditions_in(chains, words)
        lasting = [found for found, cue in conditions.items() if cue in LASTING]
        for letter in {letter for found in lasting for letter in _letters(found)}:
            standing[letter] = [found for found in lasting if letter in _letters(found)]
        hedged = not _UNASSERTED.isdisjoint(words.words[sentence.start : sentence.stop])
        for chain in chains:
            for found in (found for found in chain if found not in conditions):
                earlier = [
                    c for letter in sorted(_letters(found)) for c in standing.get(letter, ())
                ]
                given = tuple(dict.fromkeys([*earlier, *conditions]))
                connected = found.role in (Role.EQUIVALENT, Role.ALTERNATIVE)
                yield Assertion(found, given, hedged or connected, len(chain) > 1)
