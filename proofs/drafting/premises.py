"""What the text lets a step assume, and what a reader might take for granted beyond that."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..documents.paper import relations
from ..kernel.terms import ONE, ZERO, Term, eq, make, substitute, subterms, var
from ..notation.formulas.draft import STATISTICS
from ..notation.formulas.names import stem_of
from ..notation.sugar import sugared
from ..notation.vocabulary import WORDS
from ..scanning.context import Text
from ..scanning.interpretation import Unfit, interpret
from ..scanning.reasons import Skip
from ..scanning.sampling import customary, integers_in
from ..scanning.setting import NEAR, Setting
from ..scanning.statement import Fact, Role, Statement, context_of
from ..scanning.verdicts import where_defined
from ..transforms import Visit, transform
from .entries import Cue, Facts, ordered, stated
from .expressions import unwritable

# With one of these, a sentence does not keep the conditions of those before it.
_ANEW = frozenset(
    """all any every real reals arbitrary always general generally otherwise else however but
    conversely regardless""".split()  # noqa: SIM905
)
_BECAUSE = ("because", "since")
_RANDOM_LETTERS = frozenset("XYZUVWS")
_SIZES = ("n", "N", "m", "T")
# A letter that is defined with one of these is left free, as its value may not be shown to exist.
_OF_SETS = frozenset(("set", "filter", "image", "pair", "sup", "inf", "expect", "probability"))
_MOST_CONDITIONS = 8


def behind(term: Term, facts: Facts) -> frozenset[str]:
    """The letters of a term, with those of the definitions that it uses."""
    letters = term.free
    for fact in reversed(facts):
        letters |= fact.term.free if fact.symbol in letters else set()
    return letters


def uninterpreted(term: Term, facts: Facts) -> list[str]:
    """The functions and sequences behind a term of which the kernel knows nothing."""
    letters, defined = behind(term, facts), {fact.symbol for fact in facts}
    parts = subterms(term, *(fact.term for fact in facts if fact.symbol in letters))
    heads = (part.args[0] if part.op == "at" else part for part in parts if part.args)
    names = (head.value for head in heads if head.op in ("call", "holds", "var"))
    return sorted({*names} - defined)


def lacks_limits(term: Term) -> bool:
    return any(x.startswith("range_of_") or x in ("first_index", "last_index") for x in term.free)


def _random(term: Term) -> set[str]:
    """The usual random letters under a probability or a mean. What is said of them is an event."""
    statistics = [p for p in subterms(term) if p.op == "call" and stem_of(p.value) in STATISTICS]
    inside = (part for part in subterms(*statistics) if part.op == "var")
    return {part.value for part in inside if stem_of(part.value) in _RANDOM_LETTERS}


def as_written(term: Term) -> Term:
    """A sum that leaves out its limits runs from 1 to the letter that counts, and a function does
    not take the name of a word of the syntax: the mean is `E_`."""

    def renamed(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "call" or part.value not in WORDS:
            return None
        return make("call", *(walk(arg, level) for arg in part.args), value=f"{part.value}_")

    size = var(next((name for name in _SIZES if name in term.free), _SIZES[0]))
    summed = [part.args[0] for part in subterms(term) if part.op in ("sum", "product")]
    unstated = [x.value for x in summed if x.op == "var" and x.value.startswith("range_of_")]
    values = dict.fromkeys(unstated, make("between", ONE, size))
    return transform(substitute(term, values | {"first_index": ONE}), renamed)


class Premises:
    def __init__(self, text: Text) -> None:
        self.text = text
        self._usable: dict[Fact, Facts] = {}
        self._places = {fact: place for place, fact in enumerate(text.facts)}
        self._made: dict[object, Fact] = {}
        self._of_sentence: dict[int, list[Statement]] = {}
        for statement in text.statements:
            self._of_sentence.setdefault(statement.sentence, []).append(statement)

    def obstacle(self, term: Term) -> str | None:
        """Why a term does not say of real numbers what the document says."""
        if lacks_limits(term):
            return "an index in it has no range"
        if "dots" in term.free:
            return f"it is not plain arithmetic ({Skip.DOTS})"
        try:
            for relation, _ in relations(term):
                interpret(relation, [], ())
        except Unfit as error:
            return f"it is not plain arithmetic ({error.reason})"
        if self._multiplies_matrices(term):
            return "it calculates with vectors or matrices, and the kernel with numbers"
        return unwritable(term)

    def _multiplies_matrices(self, term: Term) -> bool:
        """Inside uninterpreted notation, they may be added and scaled."""

        def is_matrix(part: Term) -> bool:
            if part.op in ("var", "call") and part.value.startswith(("bf_", "vec_", "transpose")):
                return True
            if part.op in ("var", "call"):
                return part.op == "var" and part.value in self.text.letters.not_scalars
            return part.op not in ("at", "indicator") and any(map(is_matrix, part.args))

        products = (part.args for part in subterms(term) if part.op == "mul")
        return is_matrix(term) or any(sum(map(is_matrix, args)) > 1 for args in products)

    def usable(self, fact: Fact) -> Facts:
        """As a file can state it. A value is a hypothesis, as in a worked example."""
        if fact not in self._usable:
            own = replace(fact, term=as_written(fact.term))
            if fact.symbol and fact.role is Role.VALUE:
                own = replace(own, symbol=None, term=eq(var(fact.symbol), own.term))
            of_sets = fact.symbol and any(part.op in _OF_SETS for part in subterms(own.term))
            is_event = (
                fact.symbol and own.term.op == "var" and not Setting.is_deliberate(fact)
            )  # X = x
            is_unfit = of_sets or is_event or self.obstacle(stated(own))
            self._usable[fact] = () if is_unfit or not own.letters else (own,)
        return self._usable[fact]

    def worth_stating(self, fact: Fact) -> Facts:
        """Though no step needs it. The range of an index is not, nor a mere equation."""
        readings = fact.occurrence.readings if fact.occurrence else ()
        is_index = any(r.term.op == "in" and r.term.args[1].op == "between" for r in readings)
        if (
            is_index
            or lacks_limits(fact.term)
            or not (fact.lasting and Setting.is_deliberate(fact))
        ):
            return ()
        return tuple(own for own in self.usable(fact) if not uninterpreted(own.term, ()))

    def restate(self, fact: Fact, facts: Facts) -> None:
        """A second "definition" that follows from these facts leaves them in force."""
        self._usable[fact] = facts

    def _fact(self, term: Term, cue: Cue, statement: Statement) -> Fact:
        fact = Fact(Role.HYPOTHESIS, term, None, statement.scope, statement.sentence, cue=cue)
        return self._made.setdefault((term, cue, statement.scope), fact)

    def in_force(self, statement: Statement, term: Term) -> Facts:
        given = sorted(statement.facts, key=lambda f: 0 if f.symbol else self._places.get(f, 0))
        facts = ordered(own for fact in given for own in self.usable(fact))
        # A letter that is called here and defined as a number, or the reverse, is another letter.
        parts = list(subterms(term, *(fact.term for fact in facts)))
        uses = {(p.value, len(p.args)) for p in parts if p.op in ("var", "call")}
        uses |= {(part.args[0].value, -1) for part in parts if part.op == "at"}
        facts = tuple(
            fact
            for fact in facts
            if all(count == _arity(fact.term) for name, count in uses if name == fact.symbol)
        )
        random = _random(term)
        facts = tuple(
            f for f in facts if f.symbol or f.term.op == "integer" or not f.letters & random
        )
        return self._with_limits(statement, term, facts)

    def without_definitions(self, statement: Statement, term: Term, facts: Facts) -> Facts:
        """A definition may have no value where the step itself has one."""
        kept = tuple(fact for fact in facts if not fact.symbol and fact.letters <= term.free)
        return self._with_limits(statement, term, kept)

    def _with_limits(self, statement: Statement, term: Term, facts: Facts) -> Facts:
        letters, defined = behind(term, facts), {fact.symbol for fact in facts}
        sums = subterms(term, *(fact.term for fact in facts if fact.symbol in letters))
        ranges = [p.args[0] for p in sums if p.op in ("sum", "product")]
        limits = [end for ends in ranges if ends.op in ("between", "from") for end in ends.args]
        counts = [x for end in limits for x in _counted(end) if x.value not in defined]
        whole = [self._fact(make("integer", x), Cue.LIMIT, statement) for x in counts]
        return ordered([*facts, *whole])

    def carried(self, statement: Statement, letters: frozenset[str], facts: Facts) -> Facts:
        """What the last few sentences require of letters of which nothing is in force."""
        if not _ANEW.isdisjoint(statement.words) or statement.unread_condition:
            return ()
        bounded = [
            f
            for f in facts
            if not (f.symbol or f.term.op == "integer" or uninterpreted(f.term, facts))
        ]
        unknown = letters.difference(*(fact.letters for fact in bounded))
        found: list[Fact] = []
        for sentence in range(statement.sentence - 1, statement.sentence - NEAR - 1, -1):
            conditions = [
                own
                for fact in self.text.of_sentence.get(sentence, ())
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
        words, found, is_reason, last = self.text.words, [], False, -1
        for other in self._of_sentence[statement.sentence]:
            number = other.occurrence.number
            before = words.words[words.places[number] - 1]
            is_reason = before in _BECAUSE or (is_reason and (before == "and" or number == last))
            last = number
            if is_reason and other is statement:
                return ()
            if is_reason and other.role is Role.CLAIM and len(other.terms) == 1:
                term = as_written(other.terms[0])
                if uninterpreted(term, facts) and not self.obstacle(term):
                    found.append(self.granted(other, term, Cue.REASON))
        return tuple(found)

    def granted(self, statement: Statement, term: Term, cue: Cue) -> Fact:
        """A formula that the text asserts, as a hypothesis."""
        found = statement.occurrence
        fact = replace(self._fact(term, cue, statement), location=found.location, occurrence=found)
        return self._made.setdefault((found, cue), replace(fact, lasting=cue is Cue.EARLIER))

    def tacit(self, statement: Statement, term: Term, facts: Facts) -> Iterator[Facts]:
        """Where it has a value, with and then without the ranges that its letters usually have."""
        meaning = context_of(facts).claim().meaning(term)
        conditions = [p for c in where_defined(meaning) for p in (c.args if c.op == "and" else [c])]
        plain = [_facing(sugared(c)) for c in conditions if _is_range(c)]
        domain = [c for c in plain if c.free and not unwritable(c)][:_MOST_CONDITIONS]
        parts = subterms(meaning, enter=lambda part: part.op not in ("call", "at"))
        letters = [part for part in parts if part.op == "var"]
        usual = [c for x in letters for c in customary(x.value) or [make("gt", x, ZERO)]]
        whole = integers_in([meaning])
        usual += [make("integer", x) for x in letters if x.value in whole]
        for terms in ([*domain, *usual], domain):
            yield tuple(self._fact(term, Cue.TACIT, statement) for term in terms)


def _is_range(condition: Term) -> bool:
    inner = condition.args[0] if condition.op == "not" else condition
    return inner.op in ("lt", "le", "eq", "integer")


def _facing(condition: Term) -> Term:
    """`x > 0` rather than `0 < x`."""
    if condition.op in ("lt", "le") and not condition.args[0].free:
        return make("gt" if condition.op == "lt" else "ge", *reversed(condition.args))
    return condition


def _arity(value: Term) -> int:
    return 1 + _arity(value.args[0]) if value.op == "lambda" else 0


def _counted(limit: Term) -> list[Term]:
    """The letter in a limit such as `n` or `n - 1`."""
    if limit.op in ("add", "sub") and all(x.op == "num" and x.value.q == 1 for x in limit.args[1:]):
        limit = limit.args[0]
    return [limit] if limit.op == "var" else []
