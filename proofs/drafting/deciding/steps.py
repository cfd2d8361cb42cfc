"""Decides each relation of a document under what its text assumes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import ctx as arithmetic

from ...kernel.errors import Rejected
from ...kernel.terms import ZERO, Term, make, subterms
from ...kernel.verdicts import Finding
from ...prover.symbolic.build import PRECISION
from ...results import Verdict
from ...scanning.arithmetic.rounding import with_tolerance
from ...scanning.findings import Step
from ...scanning.scanner import Progress, is_step, scan_step
from ...scanning.skips import Skip
from ...scanning.text.neighbours import Neighbours
from ...scanning.text.statements import Fact, Role, Statement, Text, behind
from ..entries import Facts, Link, State, ordered
from . import notes
from .forms import as_written, directly_about, lacks_limits, uninterpreted, unknown_sets
from .premises import Premises
from .proposals import Proposals
from .questions import Questions, have_a_point

_MOST_READINGS = 3


def _bases(term: Term) -> set[Term]:
    return {part.args[1] for part in subterms(term) if part.op == "logb"}


def _rounded(term: Term, statement: Statement) -> Term | None:
    """That two numbers agree as far as their printed digits go."""
    link = statement.occurrence.link
    if (
        link
        and not any(side.free for side in term.args)
        and (term.op in ("eq", "approx") or term.value == "approximately")
    ):
        with suppress(Rejected), arithmetic.workprec(PRECISION):
            relation = term if term.op == "eq" else make("approx", *term.args[:2], ZERO)
            rounded = with_tolerance(relation, link.units)
            return None if rounded is relation else rounded
    return None


def _has_primes(statement: Statement) -> bool:
    """Whether it has an `f'` that is read as a derivative. To the gate that is only a name."""
    spelled = {name for reading in statement.occurrence.readings for name in reading.term.free}
    spelled = spelled.difference(*(term.free for term in statement.terms))
    return any(name.endswith("_prime") for name in spelled)


def _is_trivial(link: Link) -> bool:
    sides = link.term.args[:2] if link.term and link.state is State.PROVED else ()
    return len(sides) == 2 and (sides[0] is sides[1] or all(side.op == "num" for side in sides))


class StepDecider:
    def __init__(self, text: Text) -> None:
        self.text, self._questions, self._premises = text, Questions(), Premises(text)
        self._neighbours = Neighbours(text.statements)
        self._scans: dict[Statement, Step] = {}
        self._proposals = Proposals(self._premises, self._questions)

    def entries(self, progress: Progress) -> Iterator[Link | Fact]:
        """The steps, and the facts that are worth stating for their own sake, in order."""
        statements, told = self.text.statements, set[Fact]()
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            found = statement.occurrence
            progress(f"{found.location.file}:{found.location.line}")
            link = self._link(statement, following)
            for fact in self.text.of_sentence.get(statement.sentence, ()):
                if fact not in told and fact.occurrence in (None, None if link else found):
                    told.add(fact)
                    yield from self._premises.worth_stating(fact)
            if defined := self._premises.separated.get(found):
                yield from self._premises.worth_stating(defined)
            if link and not _is_trivial(link):
                yield link

    def _link(self, statement: Statement, following: Statement | None) -> Link | None:
        if statement.occurrence in self._premises.separated:
            return None
        if is_step(statement):
            link = self._step(statement)
            is_respelled = any(
                self._premises.written(t) is not as_written(t) for t in statement.terms
            )
            is_respelled |= _has_primes(statement)
            return replace(link, is_quoted=True) if is_respelled else link
        if statement.doubt == Skip.HINTED:
            return None
        joint = following and following.occurrence.link
        if following and joint and joint.joint == "iff" and len(following.chain) == 1:
            sides = [*statement.terms[:1], *following.terms[:1]]
            is_pair = len(statement.chain) == 1 and [side.sort for side in sides] == ["f", "f"]
            if is_pair and statement.occurrence.number == following.occurrence.number:
                facts = tuple(dict.fromkeys([*statement.facts, *following.facts]))
                return self._step(replace(statement, facts=facts, terms=(make("iff", *sides),)))
        return self._restatement(statement)

    def _restatement(self, statement: Statement) -> Link | None:
        """`L = ...` is a step if `L` has a definition from which that could follow."""
        fact, premises = statement.gives, self._premises
        if not fact or not fact.symbol or fact.cue:
            return None
        earlier = next((old for old in statement.facts if old.symbol == fact.symbol), None)
        if not earlier or earlier.role is Role.VALUE:
            return None
        if earlier.term is fact.term:
            premises.restate(fact, premises.usable(earlier))
            return None
        known = premises.in_force(statement, statement.terms[0])
        old = behind(earlier.term, known)
        valued = {name for other in known if other.role is Role.VALUE for name in other.letters}
        is_worked_out = old - {other.symbol for other in known} <= valued
        if not (is_worked_out if fact.role is Role.VALUE else old & behind(fact.term, known)):
            return None
        link = self._step(statement)
        if link.state is not State.PROVED:
            return replace(link, note=notes.joined(link.note, f"defines {fact.symbol} anew."))
        if fact.role is Role.DEFINITION:
            premises.restate(fact, tuple(f for f in link.facts if f.lasting or f.symbol))
        return link

    def _scan(self, statement: Statement) -> Step:
        if statement not in self._scans:
            is_own = is_step(statement)
            step = scan_step(statement, self.text, self._neighbours) if is_own else None
            self._scans[statement] = step or Step(Verdict.SKIPPED)
        return self._scans[statement]

    def _step(self, statement: Statement) -> Link:
        terms = statement.terms
        if not terms or statement.doubt == Skip.HINTED:
            return Link(statement, State.OPEN, note=notes.left_out(self._scan(statement).reason))
        # The gate takes a logarithm for natural, unless the text gives a base.
        readings = [
            self._premises.written(term) for term in terms if _bases(term) == _bases(terms[0])
        ]
        readings = [(t.op == "holds" and _rounded(t, statement)) or t for t in readings]
        fit = [term for term in readings[:_MOST_READINGS] if not self._obstacle(term)]
        for term in fit:
            if not unknown_sets(term) and (link := self._proof(statement, term)):
                note = notes.joined(
                    link.note,
                    notes.OTHER_READING * (term is not readings[0]),
                    notes.OWN_TOLERANCE * (terms[0].op == "holds"),
                    notes.OWN_LIMITS * lacks_limits(terms[0]),
                )
                return replace(link, note=note)
        facts = self._premises.in_force(statement, fit[0]) if fit else ()
        link = Link(statement, State.WRONG, fit[0] if fit else None, facts, facts)
        if not self._scan(statement).ok:
            return replace(link, note=notes.wrong(self._scan(statement)))
        if not fit:
            return replace(link, state=State.OPEN, note=notes.left_out(self._obstacle(readings[0])))
        return self._unsettled(link, fit[0])

    def _obstacle(self, term: Term) -> str | None:
        return notes.NO_TOLERANCE if term.op == "holds" else self._premises.obstacle(term)

    def _choices(self, statement: Statement, term: Term, facts: Facts) -> Iterator[Facts]:
        """The most general first."""
        direct = directly_about(term, facts)
        yield tuple(fact for fact in direct if fact.role is not Role.VALUE)
        yield direct
        yield facts
        yield self._premises.without_definitions(statement, term, facts)
        yield ()
        if self._scan(statement).ok:
            carried = self._premises.carried(statement, behind(term, facts), facts)
            direct = ordered([*direct, *carried])
            yield direct
            yield self._premises.with_distant(statement, term, direct)
            yield ordered([*direct, *self._premises.reasons(statement, facts)])

    def _proof(self, statement: Statement, term: Term) -> Link | None:
        in_force, questions = self._premises.in_force(statement, term), self._questions
        refuted, stuck = list[set[Fact]](), list[set[Fact]]()
        for facts in self._choices(statement, term, in_force):
            if any(other.issuperset(facts) for other in refuted) or {*facts} in stuck:
                continue
            evidence = questions.decided(term, facts)
            if evidence is None and not stuck and not uninterpreted(term, facts):
                evidence = questions.decided_at_length(term, facts)
            if evidence is None or evidence.finding is Finding.REFUTED:
                (refuted if evidence else stuck).append({*facts})
            elif evidence.finding is Finding.PROVED and have_a_point(facts):
                questions.keep(term, facts, evidence)
                note = notes.carried(facts, in_force)
                return Link(statement, State.PROVED, term, facts, in_force, note, follows=True)
        return None

    def _unsettled(self, link: Link, term: Term) -> Link:
        statement, facts = link.statement, link.facts
        excuse = self._scan(statement).skip or ""
        if not excuse and _bases(statement.terms[-1]) != _bases(term):
            excuse = "give the base of logarithms, if it is not e"
        evidence = None if uninterpreted(term, facts) else self._questions.decided(term, facts)
        state, note = notes.unproved(term, facts, evidence, excuse * (excuse != Skip.CONDITIONAL))
        link = replace(link, state=state, note=note)
        rounded = _rounded(term, statement) if excuse == Skip.ROUNDED else None
        if rounded and self._questions.is_proved(rounded, ()):
            note = notes.joined(note, "holds with a tolerance:")
            return replace(link, term=rounded, facts=(), note=note, follows=True, is_quoted=True)
        if more := self._proposals.hypotheses_for(statement, term, facts):
            refutation = note if state is State.FALSE else ""
            note = notes.joined(refutation, notes.proposed(more), notes.carried(more, facts))
            state = state if state is State.FALSE else State.PROPOSED
            return replace(link, state=state, facts=more, note=note, follows=True)
        if state is State.OPEN:
            self._proposals.offer(statement, term)
        return link
