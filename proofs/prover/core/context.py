"""What is known at one place in a proof, and the state that a whole search shares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ...kernel.errors import Rejected
from ...kernel.terms import FALSE, ONE, ZERO, Term, eq, lt, not_, substitute, var
from ..symbolic import build
from ..symbolic.algebra import cached, divisors, negated, normal, parts, put
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_plain
from .search import Asking, Search, Simplified

SIDE_DEPTH = 3
SIDE_WORK = 150
Part = tuple[Term, Sequence[Node], Sequence[Node]]  # weight, factors, divisors


class Fact(NamedTuple):
    """`0 < polynomial`, or `<=`, `==`, `!=`."""

    polynomial: Term
    relation: str  # lt, le, eq or ne
    proof: Node
    implied: bool  # follows from the others by arithmetic, so sampling can ignore it


@cached
def _instance(formula: Term, values: tuple[tuple[str, Term], ...]) -> Term:
    return substitute(formula, dict(values))


@cached
def _local_names(formula: Term) -> frozenset[str]:
    """Its function symbols and opened variables."""
    calls = [part.value for part in parts(formula) if part.op in ("call", "holds")]
    return frozenset([*calls, *[name for name in formula.free if name.startswith("#")]])


class Context:
    """Consequences may be added at any time; a new assumption makes a new context."""

    def __init__(self, search: Search, shallow: bool = False) -> None:
        self.search = search
        self.shallow = shallow  # sums, means and suprema stay as they are written
        self.assumed: frozenset[Term] = frozenset()
        self.latest: Term | None = None  # the assumption that made this context
        self.opened: tuple[Term, ...] = ()  # variables that stand for bound ones
        self.facts: dict[tuple[Term, str], Fact] = {}
        self.statements: dict[Term, Node] = {}  # memberships and other predicates
        self.clauses: dict[Term, Node] = {}  # disjunctions and existence statements
        self.universals: dict[Term, Node] = {}
        self.rewrites: dict[Term, Node] = {}
        self.settled: dict[Term, Simplified] = {}
        self.tentative: dict[Term, Simplified] = {}  # might simplify further in a special case
        self.done: set[object] = set()  # what has been learnt or instantiated
        self.failed: dict[tuple[Term, Asking], tuple[int, bool]] = {}  # depth, and if cut off
        self.seen: set[object] = set()  # like `done`, but an inner context tries again
        self.active: set[Term] = set()
        self.children: dict[object, Context] = {}
        self.memo: dict[object, Any] = {}  # about samples: forgotten when they may change
        self.ranges: dict[Term, Any] = {}  # forgotten whenever a fact is added

    def copy(self) -> Context:
        child = Context(self.search, self.shallow)
        child.assumed, child.opened = self.assumed, self.opened
        child.facts, child.statements = self.facts.copy(), self.statements.copy()
        child.clauses, child.universals = self.clauses.copy(), self.universals.copy()
        child.rewrites, child.done = self.rewrites.copy(), self.done.copy()
        child.settled, child.tentative = self.settled.copy(), self.tentative.copy()
        return child

    def fresh(self) -> Term:
        """The variable that `opening` introduces. No user's name looks like it."""
        return var(f"#{len(self.opened)}")

    def opening(self, condition: Term | None = None) -> Context:
        """With the variable `fresh()`, of which the condition is assumed."""
        key = ("opening", condition)
        if key not in self.children:
            child = self.copy()
            child.opened += (self.fresh(),)
            if condition is not None:
                child.assumed, child.latest = child.assumed | {condition}, condition
                child.adopt(build.assume(condition))
            self.children[key] = child
        return self.children[key]

    def assuming(self, formula: Term, *dropped: Term) -> Context:
        """With one more assumption, and without some clauses."""
        if (formula, dropped) not in self.children:
            child = self.copy()
            child.assumed, child.latest = child.assumed | {formula}, formula
            child.tentative.clear()
            for clause in dropped:
                child.clauses.pop(clause, None)
            child.adopt(build.assume(formula), revise=True)
            self.children[formula, dropped] = child
        return self.children[formula, dropped]

    def without(self, fact: Fact) -> Context:
        """The same assumptions, with one fact out of sight."""
        key = (fact.polynomial, fact.relation)
        if key not in self.children:
            self.children[key] = child = self.copy()
            del child.facts[key]
            child.active = {FALSE}
        return self.children[key]

    def learn(self, proof: Node, implied: bool = False, revise: bool = False) -> None:
        """Add a proved formula. `revise` simplifies again the facts that it may bear on."""
        self.search.engine.learn(self, proof, implied)
        if revise:
            self.revise(proof.conclusion)

    def adopt(self, proof: Node, revise: bool = False) -> None:
        """As `learn`, for news after which failures and inner contexts are out of date."""
        self.learn(proof, revise=revise)
        self.failed.clear()
        self.children.clear()
        self.seen.clear()

    def revise(self, news: Term | None = None) -> None:
        self.tentative.clear()
        for key, fact in list(self.facts.items()):
            if news and (news in fact.proof.needs or fact.polynomial.free.isdisjoint(news.free)):
                continue
            with suppress(Stuck):
                if self.simplify(fact.polynomial)[0] is not fact.polynomial and key in self.facts:
                    del self.facts[key]
                    self.memo.clear()
                    self.done.discard(fact.proof.conclusion)
                    self.learn(fact.proof, fact.implied)

    def remember(self, proof: Node) -> Node:
        known = self.search.proved.setdefault(proof.conclusion, [])
        if not any(other.needs <= proof.needs for other in known):
            known.append(proof)
        return proof

    def recall(self, formula: Term) -> Node | None:
        for proof in self.search.proved.get(formula, ()):
            if proof.needs <= self.assumed:
                return proof
        return None

    def simplify(self, term: Term) -> Simplified:
        return self.search.engine.simplify(self, term)

    def show(self, formula: Term) -> Node:
        """A proof within the present depth, or `Stuck`."""
        known = self.recall(formula)
        if known is not None:
            return known
        search = self.search
        depth, was_cut_off = self.failed.get((formula, search.asking), (-1, False))
        if depth >= search.depth or (depth >= 0 and not was_cut_off) or formula in self.active:
            search.cut_off |= was_cut_off
            raise Stuck
        absurdity = self.recall(FALSE)
        if absurdity is not None:
            return build.logic(formula, absurdity)
        search.tick()
        self.active.add(formula)
        outer, search.cut_off, allowed = search.cut_off, False, search.depth
        try:
            return self.remember(search.engine.show(self, formula))
        except (Stuck, Rejected):
            self.failed[formula, search.asking] = (allowed, search.cut_off)
            raise Stuck from None
        finally:
            self.active.discard(formula)
            search.cut_off |= outer

    def attempt(self, formula: Term) -> Node | None:
        try:
            return self.show(formula)
        except Stuck:
            return None

    def ask(self, formula: Term, depth: int = SIDE_DEPTH, cases: bool = False) -> Node | None:
        """A side question, with a small allowance of its own. `cases` lets it split facts."""
        search = self.search
        known = self.recall(formula)
        if known is not None:
            return known
        guess = None if cases or search.thorough else self._guess(formula, depth)
        if guess in search.failed_guesses:
            search.doubts += 1
            return None
        outer, circular = (search.cut_off, search.asking), formula in self.active
        search.asking = Asking.NEEDED if cases else max(Asking.GUESSED, search.asking)
        try:
            if depth > 1:
                with suppress(Stuck), search.allowing(1, SIDE_WORK * (4 if cases else 1)):
                    return self.show(formula)
            with search.allowing(depth, SIDE_WORK * max(depth, 1) * (4 if cases else 1)):
                return self.show(formula)
        except Stuck:
            self.failed.setdefault((formula, search.asking), (depth, True))
            search.failed_guesses.update([guess] if guess and not circular else [])
            search.doubts += 1
            return None
        finally:
            search.cut_off, search.asking = outer

    @contextmanager
    def glancing(self, term: Term) -> Iterator[None]:
        """For side questions about a term that a split into cases would settle anyway."""
        search, outer = self.search, self.search.asking
        if not search.thorough and not is_plain(term):
            search.asking = Asking.GLANCED
        try:
            yield
        finally:
            search.asking = outer

    def _guess(self, formula: Term, depth: int) -> object:
        """A failed guess about opaque terms is repeated only after news that may bear on it."""
        if is_plain(formula):
            return None
        near = [a for a in self.assumed if not formula.free.isdisjoint(a.free)]
        news = [a for a in near if _local_names(a) <= formula.free]
        return formula, depth, self.shallow, self.search.asking is Asking.GLANCED, frozenset(news)

    def need(self, formula: Term) -> Node:
        """A side condition: tried as a side question, then at the present depth."""
        return self.ask(formula, cases=True) or self.show(formula)

    def apply(self, name: str, *known: Node, **values: Term) -> Node:
        """An axiom or lemma at the given values, with its side conditions proved."""
        return self._use(name, known, values, 0)

    def derive(self, name: str, *known: Node, **values: Term) -> Node:
        """As `apply`, where the last condition is the real subgoal and no side question."""
        return self._use(name, known, values, 1)

    def apply_deeply(self, name: str, **values: Term) -> Node:
        """As `apply`, where every condition is a subgoal."""
        return self._use(name, (), values, 99)

    def _use(
        self, name: str, known: Sequence[Node], values: dict[str, Term], subgoals: int
    ) -> Node:
        formula, count, lemma = self.search.engine.theorem(name)
        formula, conditions = _instance(formula, tuple(values.items())), []
        at_hand = {proof.conclusion: proof for proof in known}
        for remaining in range(count, 0, -1):
            condition, formula = formula.args
            prove = self.show if remaining <= subgoals else self.need
            conditions.append(at_hand.get(condition) or prove(condition))
        return build.use(name, lemma, formula, conditions, values)

    def nonzero(self, terms: Sequence[Term]) -> list[Node]:
        """The premises with which the kernel accepts the divisions in the terms."""
        found = []
        for factor in dict.fromkeys(factor for term in terms for factor in divisors(term)):
            signs = (lt(ZERO, factor), lt(ZERO, negated(factor)))
            known = self.recall(signs[0]) or self.recall(signs[1])
            found.append(known or self.need(not_(eq(ZERO, factor))))
        return found

    def combine(self, claim: Term, *parts: Part) -> Node:
        """The claim, whose gap is the sum of the parts."""
        below = [p.conclusion for _, _, under in parts for p in under if p.conclusion.op == "lt"]
        if any(normal(relation.args[1] - relation.args[0]) is ZERO for relation in below):
            raise Stuck  # only contradictory facts give 0 < 0, and the kernel will not divide by it
        index: dict[Node, int] = {}
        data = [
            (weight, *[tuple(index.setdefault(p, len(index)) for p in group) for group in groups])
            for weight, *groups in parts
        ]
        relations = [claim, *[proof.conclusion for proof in index]]
        sides = [side for r in relations for side in (r.args[0] if r.op == "not" else r).args]
        extra = self.nonzero([*sides, *[weight for weight, _, _ in parts]])
        return build.node("combine", claim, [*index, *[p for p in extra if p not in index]], data)

    def restate(self, claim: Term, proof: Node, weight: Term = ONE) -> Node:
        """The claim, whose gap is a multiple of the proof's."""
        return proof if proof.conclusion is claim else self.combine(claim, (weight, [proof], []))

    def by_algebra(self, left: Term, right: Term, *equations: Node) -> Node:
        """`left == right` by the laws of fields, with the equations applied to the left side."""
        values = {e.conclusion.args[0]: e.conclusion.args[1] for e in equations}
        below = left if not divisors(left) or not values else put(left, values)
        nonzero = self.nonzero([below, right, *values.values()])
        return build.node("algebra", eq(left, right), [*equations, *nonzero])

    def cases(self, goal: Term, condition: Term, *dropped: Term) -> Node:
        """The goal, both where a condition holds and where it does not."""
        if not self.assumed.isdisjoint((condition, build.denial(condition))) and not dropped:
            raise Stuck
        branches = []
        for case in (condition, build.denial(condition)):
            proof = self.assuming(case, *dropped).show(goal)
            if case not in proof.needs:
                return proof
            branches.append(build.discharge(case, proof))
        return build.logic(goal, *branches)
