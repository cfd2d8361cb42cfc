"""What the text lets a step assume."""

from __future__ import annotations

from dataclasses import replace

from ...documents.english.words import tokens
from ...kernel.terms import Term, eq, make, subterms, var
from ...notation.formulas.draft import STATISTICS
from ...notation.formulas.names import stem_of
from ...scanning.deciding.framing import NEAR
from ...scanning.text.statements import Fact, Role, Statement, Text, behind, function
from ..entries import Cue, Facts, ordered, stated
from .forms import (
    OVER_SETS,
    as_written,
    lacks_limits,
    obstacle,
    parts_behind,
    separated,
    uninterpreted,
)

# With one of these, a sentence does not keep the conditions of those before it.
_ANEW = frozenset(
    word
    for word, _ in tokens(
        """all any every real reals arbitrary always general generally otherwise else however but
        conversely regardless"""
    )
)
_BECAUSE = ("because", "since")
_RANDOM_LETTERS = frozenset("XYZUVWS")
# A letter that is defined with one of these is left free, as its value may not be shown to exist.
_OF_SETS = frozenset(("set", "filter", "image", "pair", *OVER_SETS))
_DEEPEST = 4  # of definitions from other sections that use each other


def _random(term: Term) -> set[str]:
    """The usual random letters under a probability or a mean. What is said of them is an event."""
    statistics = [p for p in subterms(term) if p.op == "call" and stem_of(p.value) in STATISTICS]
    inside = (part for part in subterms(*statistics) if part.op == "var")
    return {part.value for part in inside if stem_of(part.value) in _RANDOM_LETTERS}


def _arity(value: Term) -> int:
    return 1 + _arity(value.args[0]) if value.op == "lambda" else 0


def _fitting(term: Term, facts: Facts) -> Facts:
    """A letter that is called here and defined as a number, or the reverse, is another letter."""
    parts = list(subterms(term, *(fact.term for fact in facts)))
    uses = {(part.value, len(part.args)) for part in parts if part.op in ("var", "call")}
    uses |= {(part.args[0].value, -1) for part in parts if part.op == "at"}
    return tuple(
        fact
        for fact in facts
        if all(count == _arity(fact.term) for name, count in uses if name == fact.symbol)
    )


def _counted(limit: Term) -> list[Term]:
    """The letter in a limit such as `n` or `n - 1`."""
    if limit.op in ("add", "sub") and all(x.op == "num" and x.value.q == 1 for x in limit.args[1:]):
        limit = limit.args[0]
    return [limit] if limit.op == "var" else []


def _separated_definition(statement: Statement) -> Fact | None:
    """Such as `D(p ‖ q) = ...`, in arithmetic over all of its parameters."""
    term, found = statement.terms[0] if statement.terms else None, statement.occurrence
    if term is None or term.op != "eq" or statement.doubt or found is not statement.chain[0]:
        return None
    head, value = term.args
    names = [arg.value for arg in separated(head) if arg.op == "var" and arg.value in value.free]
    if not names or len({*names}) < len(separated(head)) or uninterpreted(value, ()):
        return None
    place = found.location, statement.scope, statement.sentence
    return Fact(Role.DEFINITION, function(value, *names), *place, head.value, found)


def _unique_definitions(facts: list[Fact]) -> dict[str, Fact]:
    """A letter that the whole document defines in one way has that meaning in every section."""
    of_symbol: dict[str | None, list[Fact]] = {}
    for fact in facts:
        of_symbol.setdefault(fact.symbol, []).append(fact)
    return {
        symbol: first
        for symbol, (first, *others) in of_symbol.items()
        if symbol and first.role is Role.DEFINITION and first.lasting
        if first.is_deliberate and all(other.term is first.term for other in others)
    }


class Premises:
    def __init__(self, text: Text) -> None:
        self._text, self._not_scalars = text, frozenset(text.letters.not_scalars)
        self._usable: dict[Fact, Facts] = {}
        self._places = {fact: place for place, fact in enumerate(text.facts)}
        self._made: dict[object, Fact] = {}
        self._of_sentence: dict[int, list[Statement]] = {}
        for statement in text.statements:
            self._of_sentence.setdefault(statement.sentence, []).append(statement)
        own = list(filter(None, map(_separated_definition, text.statements)))
        self._unique = _unique_definitions([*text.facts, *own])
        self.separated = {fact.occurrence: fact for fact in own if fact.symbol in self._unique}
        self._functions = {str(fact.symbol) for fact in self.separated.values()}

    def written(self, term: Term) -> Term:
        return as_written(term, self._functions)

    def obstacle(self, term: Term) -> str | None:
        return obstacle(term, self._not_scalars)

    def usable(self, fact: Fact) -> Facts:
        """As a file can state it. A value is a hypothesis, as in a worked example."""
        if fact not in self._usable:
            own = replace(fact, term=self.written(fact.term))
            if fact.symbol and fact.role is Role.VALUE:
                own = replace(own, symbol=None, term=eq(var(fact.symbol), own.term))
            of_sets = any(part.op in _OF_SETS for part in subterms(fact.term))
            is_event = fact.term.op == "var" and not fact.is_deliberate  # as in X = x
            is_unfit = (fact.symbol and (of_sets or is_event)) or self.obstacle(stated(own))
            self._usable[fact] = () if is_unfit or not own.letters else (own,)
        return self._usable[fact]

    def worth_stating(self, fact: Fact) -> Facts:
        """Though no step needs it. The range of an index is not, nor a mere equation."""
        readings = fact.occurrence.readings if fact.occurrence else ()
        is_index = any(r.term.op == "in" and r.term.args[1].op == "between" for r in readings)
        is_meant = fact.lasting and not fact.words and fact.is_deliberate
        if is_index or lacks_limits(fact.term) or not is_meant:
            return ()
        return tuple(own for own in self.usable(fact) if not uninterpreted(own.term, ()))

    def restate(self, fact: Fact, facts: Facts) -> None:
        """A second "definition" that follows from these facts leaves them in force."""
        self._usable[fact] = facts

    def fact(self, term: Term, cue: Cue, statement: Statement) -> Fact:
        """The same one throughout a section."""
        fact = Fact(Role.HYPOTHESIS, term, None, statement.scope, statement.sentence, cue=cue)
        return self._made.setdefault((term, cue, statement.scope), fact)

    def granted(self, statement: Statement, term: Term, cue: Cue) -> Fact:
        """A formula that the text asserts, as a hypothesis."""
        found, lasting = statement.occurrence, cue is Cue.EARLIER
        place = found.location, statement.scope, statement.sentence
        fact = Fact(Role.HYPOTHESIS, term, *place, occurrence=found, cue=cue, lasting=lasting)
        return self._made.setdefault((found, cue), fact)

    def in_force(self, statement: Statement, term: Term) -> Facts:
        given = sorted(statement.facts, key=lambda f: 0 if f.symbol else self._places.get(f, 0))
        random = _random(term)
        if all(side.free for side in term.args[:2]):
            # A value that was only mentioned, as in a base case, does not bind a general step.
            given = [
                fact
                for fact in given
                if fact.role is not Role.VALUE or fact.cue or fact.sentence == statement.sentence
            ]
        facts = ordered(
            own
            for fact in given
            for own in self.usable(fact)
            if own.symbol or own.term.op == "integer" or own.letters.isdisjoint(random)
        )
        return self._with_limits(statement, term, _fitting(term, facts))

    def without_definitions(self, statement: Statement, term: Term, facts: Facts) -> Facts:
        """A definition may have no value where the step itself has one."""
        kept = tuple(fact for fact in facts if not fact.symbol and fact.letters <= term.free)
        return self._with_limits(statement, term, kept)

    def with_distant(self, statement: Statement, term: Term, facts: Facts) -> Facts:
        """With the definitions that earlier sections give to letters of which nothing is known."""
        for _ in range(_DEEPEST):
            known = {x for f in facts for x in ([f.symbol] if f.symbol else f.letters)}
            unique = [self._unique.get(name) for name in sorted(behind(term, facts) - known)]
            earlier = [fact for fact in unique if fact and fact.sentence <= statement.sentence]
            for own in (own for fact in earlier for own in self.usable(fact)):
                # It goes before the definitions that use it, and after those that it uses.
                uses = [i for i, f in enumerate(facts, 1) if f.symbol in own.term.free]
                at = max(uses, default=0)
                if all(own.symbol not in fact.term.free for fact in facts[:at]):
                    facts = (*facts[:at], own, *facts[at:])
        return self._with_limits(statement, term, _fitting(term, facts))

    def _with_limits(self, statement: Statement, term: Term, facts: Facts) -> Facts:
        defined = {fact.symbol for fact in facts}
        ranges = [p.args[0] for p in parts_behind(term, facts) if p.op in ("sum", "product")]
        limits = [end for ends in ranges if ends.op in ("between", "from") for end in ends.args]
        counts = [x for end in limits for x in _counted(end) if x.value not in defined]
        whole = [self.fact(make("integer", x), Cue.LIMIT, statement) for x in counts]
        return ordered([*facts, *whole])

    def carried(self, statement: Statement, letters: frozenset[str], facts: Facts) -> Facts:
        """What the last few sentences require of letters of which nothing is in force."""
        if not _ANEW.isdisjoint(statement.words) or statement.unread_condition:
            return ()
        ranges = [f for f in facts if not f.symbol and f.term.op != "integer"]
        unknown = letters.difference(
            *(f.letters for f in ranges if not uninterpreted(f.term, facts))
        )
        found: list[Fact] = []
        for sentence in range(statement.sentence - 1, statement.sentence - NEAR - 1, -1):
            conditions = [
                own
                for fact in self._text.of_sentence.get(sentence, ())
                if fact.role is Role.HYPOTHESIS and not fact.lasting and fact.cue != "since"
                if fact.scope == statement.scope and fact.letters <= letters
                for own in self.usable(fact)
                if own.letters & unknown
            ]
            found += conditions
            unknown = unknown.difference(*(fact.letters for fact in conditions))
        return tuple(found)

    def reasons(self, statement: Statement, facts: Facts) -> Facts:
        """What its sentence gives after "because", where the kernel could never prove that."""
        words, found, is_reason, last = self._text.words, [], False, -1
        for other in self._of_sentence[statement.sentence]:
            number = other.occurrence.number
            before = words.words[words.places[number] - 1]
            is_reason = before in _BECAUSE or (is_reason and (before == "and" or number == last))
            last = number
            if is_reason and other is statement:
                return ()
            if is_reason and other.role is Role.CLAIM and len(other.terms) == 1:
                term = self.written(other.terms[0])
                if uninterpreted(term, facts) and not self.obstacle(term):
                    found.append(self.granted(other, term, Cue.REASON))
        return tuple(found)
