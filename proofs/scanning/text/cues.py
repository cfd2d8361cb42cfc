"""Finds the word, such as "let" or "for", that makes a formula a condition."""

from __future__ import annotations

import re

from ...documents.assertions import LASTING, conditions_in
from ...documents.english.words import Words, marker
from ...documents.mathematics.occurrences import Occurrence
from ...kernel.terms import Term
from .in_force import InForce
from .roles import definition_in

_NAMING = ("write", "writing", "denote", "denoting", "defining", "letting", "putting")
_OPENING = ("for", "if", "when", "with", "given")
_FOR_ALL = re.compile(r"\bfor (?:any|all|every|each)(?: [a-z]+){1,2}$")  # for any sample size


def stated_cues(chains: list[list[Occurrence]], words: Words) -> dict[Occurrence, str]:
    """In "for $n > 0$, $x < n$", the list of conditions has ended before the last formula."""
    cues = conditions_in(chains, words)
    for chain in chains[1:]:
        first, position = chain[0], words.places[chain[0].number]
        follows = words.words[position - 1] == marker(first.number - 1)
        is_last = chain is chains[-1] and all(other[0] in cues for other in chains)
        opens = words.words[words.sentence(position).start] in _OPENING
        is_whole = first.link is not None and not first.link.clause
        if follows and is_whole and (first.formula.display or (is_last and opens)):
            for found in chain:
                cues.pop(found, None)
    return cues


def implied_cue(
    found: Occurrence,
    terms: tuple[Term, ...],
    chain: tuple[Occurrence, ...],
    words: Words,
    in_force: InForce,
) -> str | None:
    """Of a formula that has no cue just before it. It is empty if one is named but not defined."""
    position, cue = words.places[found.number], None
    if words.words[position - 1] in _NAMING and found.link and found.link.relation == "eq":
        cue = "let" if terms and definition_in(terms[0]) else ""
    if cue or not _restricts(chain, in_force):
        return cue
    sentence = words.sentence(position)
    lead = " ".join(words.words[max(position - 5, sentence.start) : position])
    lasting = LASTING.intersection(words.words[sentence.start : sentence.stop])
    return min(lasting, default="for" if _FOR_ALL.search(lead) else "since")


def _restricts(chain: tuple[Occurrence, ...], in_force: InForce) -> bool:
    """Whether it bounds an undefined letter by numbers, which only the text can vouch for."""
    terms = [reading.term for found in chain for reading in found.readings]
    if not terms or any(term.op not in ("lt", "le", "gt", "ge", "in") for term in terms):
        return False
    for term in terms:
        lettered = [side for side in term.args[: 1 if term.op == "in" else 2] if side.free]
        if len(lettered) != 1 or lettered[0].op != "var" or lettered[0].value == "previous":
            return False
        if any(fact.symbol for fact in in_force.about(lettered[0].value)):
            return False
    return True
