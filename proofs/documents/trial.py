"""Tries a formula that no item accounts for, under what its section and its sentence assume.

It is quiet: a formula counts as false only where the text asserts it, every reading is refuted,
and the range of every letter is known.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from flint import fmpq

from ..kernel.terms import Term, make, not_, num, subterms
from ..outline import Context, Item, Kind
from ..results import Result, Verdict
from .occurrences import Occurrence
from .paper import SIDED, Role
from .words import Words, marker

Decide = Callable[[Term, Context], Result]
LASTING = frozenset("let suppose assume assuming take taking choose set fix put define".split())  # noqa: SIM905
_CONDITIONAL = LASTING | set("for when whenever if where with given provided at under".split())  # noqa: SIM905
_FILLERS = frozenset("all any every each some that real integer integers also now and a an".split())  # noqa: SIM905
_UNASSERTED = frozenset(
    """suffices suffice sufficient need needs want require requires solve solving event not wrong
    mistake false incorrect contradiction would whether unless until probability enough large
    small some exists condition means equivalent or""".split()  # noqa: SIM905
)


_IRRATIONAL, _LEAST_ROUNDED = ("sqrt", "log", "exp"), 100  # as in "√213600 = 462"
_IMAGINARY = "i"  # unbound, it may be no real number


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


def _depends_on(term: Term, context: Context) -> set[str]:
    """The undefined letters behind a term."""
    letters = set(term.free)
    for item in reversed(context.definitions):
        if item.symbol in letters:
            letters = letters - {item.symbol} | item.term.free
    return letters


def relevant(context: Context, term: Term) -> Context:
    """Without the hypotheses that share no letter with a term, even through others."""
    letters, others = (
        _depends_on(term, context),
        {h: _depends_on(h.term, context) for h in context.hypotheses},
    )
    while linked := [item for item, theirs in others.items() if theirs & letters or not theirs]:
        for item in linked:
            letters |= others.pop(item)
    return Context(tuple(h for h in context.hypotheses if h not in others), context.definitions)


def _rounded(term: Term, units: dict[Term, fmpq]) -> Term:
    """After `=` or `≈`, a decimal may be one unit out, and more if it comes from other decimals."""
    if term.op not in ("eq", "approx"):
        return term
    value, printed = term.args[:2]
    size = printed.args[0] if printed.op == "neg" else printed
    if size.op != "num":
        return term
    parts, unit = list(subterms(value)), units.get(size, fmpq(1))
    inputs = [x for x in parts if x.op == "num" and x.value and units.get(x, 1) < 1]
    irrational = size.value >= _LEAST_ROUNDED and any(x.op in _IRRATIONAL for x in parts)
    if term.op == "eq" and unit == 1 and not inputs and not irrational:
        return term
    spread = sum((units[x] / x.value for x in inputs), fmpq(0)) * size.value
    return make("approx", value, printed, num(unit + spread))


class Trial:
    """`unreadable` are letters that mean something else in a formula than to the prover."""

    def __init__(self, decide: Decide, unreadable: Container[str] = ()) -> None:
        self._decide, self._unreadable = decide, unreadable

    def terms(self, found: Occurrence) -> list[Term]:
        """The readings, if all of them are statements that the kernel interprets."""
        clear = [
            reading.term
            for reading in found.readings
            if reading.term.sort == "f" and not reading.opaque
            if not any(name in self._unreadable for name in reading.term.free)
        ]
        return clear if len(clear) == len(found.readings) else []

    def verdict(self, assertion: Assertion, context: Context, needs_proof: bool) -> Result | None:
        """A proof, a refutation or None. Unless a proof is needed, only what may fail is tried."""
        found, read_all = assertion.occurrence, True
        for condition in assertion.conditions:
            terms = self.terms(condition)
            read_all &= len(terms) == 1
            for term in terms if len(terms) == 1 else ():
                item = Item(Kind.HYPOTHESIS, condition.text, condition.text, term)
                context = context.then(item)
        terms = [
            _rounded(term, found.link.units if found.link else {}) for term in self.terms(found)
        ]
        may_fail = read_all and not assertion.hedged and all(_is_claim(t, context) for t in terms)
        if not terms or not (may_fail or needs_proof):
            return None
        results = [self.outcome(term, context) for term in terms]
        if results[0].verdict is Verdict.PROVED:
            return results[0]
        refuted = may_fail and all(result.verdict is Verdict.REFUTED for result in results)
        if refuted and all(self._is_wrong(assertion, term, context) for term in terms):
            return results[0]
        return None

    def _is_wrong(self, assertion: Assertion, term: Term, context: Context) -> bool:
        """A counterexample is not enough against an equation to solve, or if a range is unknown."""
        left, right = (_depends_on(side, context) for side in term.args[:2])
        stated = {found.text for found in assertion.conditions}
        bounds = [item for item in context.hypotheses if item.term.op != "integer"]
        known = {
            x for item in bounds if item.name not in stated for x in _depends_on(item.term, context)
        }
        # The text's conditions may be only some of them, so they count for one letter alone.
        quantified = len(left | right) == 1 and any(
            item.name in stated and item.term.free == left | right for item in bounds
        )
        if quantified or (left | right <= known and (assertion.chained or left == right)):
            return True
        return self._never_holds(term, context)

    def outcome(self, term: Term, context: Context) -> Result:
        """The arithmetic hypotheses go first, alone: the others make a point hard to find."""
        whole, plain = relevant(context, term), relevant(context.arithmetic(), term)
        result = self._decide(term, plain)
        if result.ok or plain == whole:
            return result
        settled = result.verdict is Verdict.REFUTED and self._never_holds(term, context)
        return result if settled else self._decide(term, whole)

    def _never_holds(self, term: Term, context: Context) -> bool:
        return self._decide(not_(term), relevant(context.arithmetic(), term)).ok


def _is_claim(term: Term, context: Context) -> bool:
    """A relation with an undefined letter alone on one side introduces it, or restricts it."""
    defined = {item.symbol for item in context.definitions}
    if term.op not in SIDED or _IMAGINARY in term.free:
        return False
    for part in subterms(term):
        if part.op == "at" or (part.op in ("call", "holds") and part.value not in defined):
            return False
    left, right = term.args[:2]
    if any(side.op == "var" and side.value not in defined for side in (left, right)):
        return term.op != "eq" and left.free == right.free
    return not (term.op == "eq" and left.op in ("e", "pi"))
