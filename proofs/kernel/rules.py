"""Certificates, and the rules that check them.

A certificate is a graph of `Proof` nodes. Each names a rule, states its conclusion, and has
premises and plain data. The checker works out on which assumptions each conclusion rests.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import ctx

from . import calculus, intervals
from .axioms import axiom
from .errors import Rejected, TooLarge, require
from .evaluation import Evaluator, enclosure
from .field import Field, Quotient, atoms_of, divides_a_power
from .logic import contradictory
from .syntax import read
from .terms import (
    BOUND,
    FALSE,
    SYMBOLS,
    TRUE,
    ZERO,
    Term,
    abstract,
    conjunction,
    eq,
    fill,
    implies,
    integer_exponent,
    le,
    lt,
    make,
    member,
    substitute,
    subterms,
)

MAX_PRECISION = 20_000
Premises = Sequence[Term]


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class Proof:
    """Plain data: `data` holds only terms, integers, strings and tuples of them.

    It is immutable, so a node stays what it was when it was checked, and no cycle can be built.
    """

    rule: str
    conclusion: Term
    premises: Sequence[Proof] = ()
    data: Sequence[Any] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "premises", tuple(self.premises))
        object.__setattr__(self, "data", tuple(self.data))


def _plain(data: object) -> bool:
    if type(data) is tuple or type(data) is list:
        return all(map(_plain, data))
    return type(data) in (Term, int, str)


RULES: dict[str, Callable[..., None]] = {}


def _rule(check: Callable[..., None]) -> Callable[..., None]:
    RULES[check.__name__.rstrip("_")] = check
    return check


def _closed(*terms: Term) -> None:
    require(not any(term.loose for term in terms), "a term has a variable that nothing binds")


def _detach(formula: Term, premises: Premises, conclusion: Term) -> None:
    """Modus ponens, once for each premise."""
    for premise in premises:
        require(formula.op == "implies" and formula.args[0] is premise, "a side condition differs")
        formula = formula.args[1]
    require(formula is conclusion, "the conclusion is not the one that follows")


# Logic


@_rule
def assume(conclusion: Term, premises: Premises) -> None:
    """Any formula, resting on itself."""


@_rule
def discharge(conclusion: Term, premises: Premises) -> None:
    """`Implies(A, B)` from B. It no longer rests on A."""
    require(conclusion.op == "implies" and [*premises] == [conclusion.args[1]], "no implication")


@_rule
def logic(conclusion: Term, premises: Premises) -> None:
    """Whatever follows by truth tables."""
    signed = [(premise, True) for premise in premises] + [(conclusion, False)]
    require(contradictory(signed), "the conclusion does not follow by logic alone")


@_rule
def generalize(conclusion: Term, premises: Premises, name: str) -> None:
    """`ForAll` over a variable of which nothing is assumed."""
    (premise,) = premises
    require(conclusion is make("forall", abstract(premise, name)), "no generalisation")


@_rule
def specialize(conclusion: Term, premises: Premises, value: Term) -> None:
    """A `ForAll` at a value."""
    _closed(value)
    require(premises[0].op == "forall" and value.sort == "v", "no quantifier to specialise")
    _detach(fill(premises[0].args[0], value), premises[1:], conclusion)


def _instance(formula: Term, values: Sequence[tuple[str, Term]]) -> Term:
    _closed(*[value for _, value in values])
    return substitute(formula, dict(values))


@_rule
def instantiate(conclusion: Term, premises: Premises, *values: tuple[str, Term]) -> None:
    """A lemma, with terms and functions for symbols of which nothing is assumed."""
    _detach(_instance(premises[0], values), premises[1:], conclusion)


@_rule
def axiom_(conclusion: Term, premises: Premises, name: str, *values: tuple[str, Term]) -> None:
    """An axiom of the table, with terms and functions for its symbols."""
    _detach(_instance(axiom(name), values), premises, conclusion)


@_rule
def cite(conclusion: Term, premises: Premises, *parameters: str) -> None:
    """A formula that is taken on trust for all values of its parameters. Reports list it."""
    require(conclusion.free.issuperset(parameters), "a parameter is no symbol of the formula")
    for symbol in subterms(conclusion):
        if symbol.op in SYMBOLS:  # a variable named `x + 1` would disguise what is assumed
            text, sample = (f"{symbol.value}(0)", [ZERO]) if symbol.args else (symbol.value, [])
            require(read(text, symbol.sort) is symbol.with_args(sample), "a name is misleading")


def _alike(a: Term, b: Term, equations: Premises) -> bool:
    """Whether two terms are the same, up to replacing one side of an equation by the other."""
    require(all(e.op in ("eq", "iff") for e in equations), "a premise is no equation")
    same = {pair for e in equations for pair in (e.args, e.args[::-1])}
    pending = [(a, b)]
    while pending:
        a, b = pair = pending.pop()
        if a is not b and pair not in same:
            if (a.op, a.value, len(a.args)) != (b.op, b.value, len(b.args)):
                return False
            same.add(pair)
            pending += zip(a.args, b.args, strict=True)
    return True


@_rule
def congruence(conclusion: Term, premises: Premises) -> None:
    """Equals in equal places give equals."""
    require(conclusion.op in ("eq", "iff"), "the conclusion is no equation")
    require(_alike(conclusion.args[0], conclusion.args[1], premises), "the sides differ")


@_rule
def rewrite(conclusion: Term, premises: Premises) -> None:
    """The first premise, with equals for equals."""
    require(_alike(premises[0], conclusion, premises[1:]), "the conclusion is no rewriting")


# Arithmetic


def _gap(field: Field, relation: Term) -> Quotient:
    return field.difference(field.value(relation.args[1]), field.value(relation.args[0]))


def _is_disequality(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "eq"


def _field_of(relations: Premises, *others: Term) -> tuple[Field, list[Term]]:
    """A field for the relations, and the relations with each `a != b` as its `a == b`."""
    plain = [r.args[0] if _is_disequality(r) else r for r in relations]
    require(all(r.op in ("lt", "le", "eq") for r in plain), "a formula is no comparison")
    return Field(atoms_of([*others, *[side for r in plain for side in r.args]])), plain


def _require_divisors(field: Field, premises: Premises) -> None:
    """Each divisor so far must be made of factors of polynomials that premises show nonzero."""
    divisors, nonzero = field.divisors, []
    for premise in premises if divisors else ():
        if premise.op == "lt" or _is_disequality(premise):
            field.restart({})
            field.divisors = []
            gap = _gap(field, premise if premise.op == "lt" else premise.args[0])[0]
            nonzero += [] if field.divisors else [gap]  # else it could vouch for its own divisor
    safe = all(divides_a_power(divisor, nonzero) for divisor in divisors)
    require(safe, "a divisor is not shown to be nonzero")


@_rule
def algebra(conclusion: Term, premises: Premises) -> None:
    """An identity of fields, once the premises' left sides are replaced in its left side."""
    require(conclusion.op == "eq", "the conclusion is no equation")
    field, _ = _field_of([conclusion, *premises])
    right = field.value(conclusion.args[1])
    field.restart({p.args[0]: field.value(p.args[1]) for p in premises if p.op == "eq"})
    difference = field.difference(field.value(conclusion.args[0]), right)
    require(difference[0].is_zero(), "the sides are not equal by algebra")
    _require_divisors(field, premises)


def _plain_sign(weight: Term) -> str:
    """`lt` for a positive numeral, `le` for an even power, the weaker for a product of such."""
    if weight.op == "mul":
        return "le" if "le" in [_plain_sign(arg) for arg in weight.args] else "lt"
    if weight.op == "num" and weight.value > 0:
        return "lt"
    exponent = integer_exponent(weight)
    require(exponent is not None and exponent % 2 == 0, "a weight is not plainly nonnegative")
    return "le"


@_rule
def combine(conclusion: Term, premises: Premises, *parts: Any) -> None:
    """A comparison whose gap (right minus left) is a sum of parts of known sign.

    A part is (weight, factors, divisors), the last two being indices of premises, each of
    which stands for its gap; `a != b` stands for the square of its gap. False has gap 0 < 0.
    """
    goal = lt(ZERO, ZERO) if conclusion is FALSE else conclusion
    require(not _is_disequality(goal), "the conclusion is no comparison")
    field, plain = _field_of([*premises, goal], *[weight for weight, _, _ in parts])
    kinds = ["lt" if _is_disequality(premise) else premise.op for premise in premises]
    rest, signs = _gap(field, goal), set()

    def gap(index: int) -> Quotient:
        require(0 <= index < len(premises), "there is no such premise")
        value = _gap(field, plain[index])
        return value if plain[index] is premises[index] else field.product(value, value)

    for weight, factors, divisors in parts:
        _closed(weight)
        value = field.value(weight)
        for index in factors:
            value = field.product(value, gap(index))
        for index in divisors:
            top, bottom = gap(index)
            require(kinds[index] == "lt" and not top.is_zero(), "a divisor is not positive")
            value = field.product(value, (bottom, top))
        rest = field.difference(rest, value)
        used = {kinds[index] for index in factors}
        signs.add("eq" if "eq" in used else "le" if "le" in {*used, _plain_sign(weight)} else "lt")
    require(rest[0].is_zero(), "the parts do not add up to the gap")
    strong = {"le": True, "lt": "lt" in signs, "eq": signs <= {"eq"}}[goal.op]
    require(strong, "the parts show only a weaker relation")
    _require_divisors(field, premises)


@_rule
def integer(conclusion: Term, premises: Premises) -> None:
    """Sums, products and natural powers of integers are integers."""
    require(conclusion.op == "integer", "the conclusion is not about an integer")
    whole = {premise.args[0] for premise in premises if premise.op == "integer"}
    pending = [conclusion.args[0]]
    while pending:
        term = pending.pop()
        if term not in whole and term.op != "floor" and (term.op != "num" or term.value.q != 1):
            natural_power = (exponent := integer_exponent(term)) is not None and exponent >= 0
            require(term.op in ("add", "mul") or natural_power, "a term may not be an integer")
            whole.add(term)
            pending += term.args


@_rule
def evaluate(conclusion: Term, premises: Premises, bits: int) -> None:
    """A formula that evaluates to true, given pairs of premises `low <= t`, `t <= high`."""
    require(2 <= bits <= MAX_PRECISION, "the precision is out of range")
    with ctx.workprec(bits):
        box = {}
        for lower, upper in zip(premises[::2], premises[1::2], strict=True):
            require({lower.op, upper.op} <= {"le", "lt"}, "a premise is no bound")
            (low, term), (same, high) = lower.args, upper.args
            require(term is same, "a pair of bounds is on two different terms")
            ends = [enclosure(Evaluator().value(end)) for end in (low, high)]
            box[term] = intervals.hull(ends[0].low, ends[1].high)
        require(Evaluator(box).value(conclusion) is True, "the conclusion evaluates to false")


# Analysis


def slope_theorem(at: Term, body: Term) -> Term:
    """That an elementary function is differentiable at a point, and what its slope is."""
    conditions = conjunction(calculus.conditions(body, smooth=True))
    slope = eq(make("derivative", at, body), fill(calculus.derivative(body), at))
    return implies(fill(conditions, at), make("and", make("differentiable", at, body), slope))


def continuity_theorem(low: Term, high: Term, body: Term) -> Term:
    conditions = conjunction(calculus.conditions(body, smooth=False))
    inside = make("and", le(low, BOUND), le(BOUND, high))
    return implies(make("forall", implies(inside, conditions)), make("continuous", low, high, body))


@_rule
def differentiate(conclusion: Term, premises: Premises, at: Term, body: Term) -> None:
    _closed(at, make("lambda", body))
    _detach(slope_theorem(at, body), premises, conclusion)


@_rule
def continuity(conclusion: Term, premises: Premises, low: Term, high: Term, body: Term) -> None:
    _closed(low, high, make("lambda", body))
    _detach(continuity_theorem(low, high, body), premises, conclusion)


def linear_conditions(conclusion: Term) -> list[Term]:
    """What shows `0 <= c1*B1 + c2*B2 + ...` (or `==`), for binders B of one kind and range."""
    require(conclusion.op in ("le", "eq") and conclusion.args[0] is ZERO, "no comparison with 0")
    require(conclusion.args[1].op == "add", "no linear combination")
    require(all(p.op == "mul" and len(p.args) == 2 for p in conclusion.args[1].args), "no terms")
    weights, binders = zip(*[part.args for part in conclusion.args[1].args], strict=True)
    op, outer = binders[0].op, binders[0].args[:-1]
    require(op in ("sum", "expect", "integral"), "a term is no sum, expectation or integral")
    require(all((b.op, b.args[:-1]) == (op, outer) for b in binders), "the ranges differ")
    if op == "sum":
        guards, inside = [make("finite", *outer)], member(BOUND, *outer)
    elif op == "expect":
        guards, inside = [make("integrable", *b.args) for b in binders], TRUE
    else:
        guards = [le(*outer), *[make("integrable_on", *b.args) for b in binders]]
        inside = make("and", lt(outer[0], BOUND), lt(BOUND, outer[1]))
    body = make("add", *[c * b.args[-1] for c, b in zip(weights, binders, strict=True)])
    return [*guards, make("forall", implies(inside, make(conclusion.op, ZERO, body)))]


@_rule
def linear(conclusion: Term, premises: Premises) -> None:
    """Sums, expectations and integrals are linear and monotone."""
    require([*premises] == linear_conditions(conclusion), "the pointwise premises differ")


class Checker:
    """Checks each node once, however many certificates share it."""

    def __init__(self) -> None:
        self._rests_on: dict[Proof, frozenset[Term]] = {}

    def check(self, proof: Proof) -> frozenset[Term]:
        """The assumptions and citations on which the conclusion rests."""
        done, stack = self._rests_on, [proof]
        while stack:
            node = stack[-1]
            parts = (node, *getattr(node, "premises", ()))
            require(all(type(part) is Proof for part in parts), "a step is no certificate")
            waiting = [premise for premise in node.premises if premise not in done]
            if waiting:
                stack += waiting
            elif stack.pop() not in done:
                done[node] = self._check_node(node)
        return done[proof]

    def _check_node(self, node: Proof) -> frozenset[Term]:
        rule, conclusion = node.rule, node.conclusion
        try:
            require(type(conclusion) is Term and _plain(node.data), "the step is not plain data")
            require(conclusion.sort == "f" and not conclusion.loose, "the conclusion is no formula")
            require(conclusion.op != "schema", "a citation is no conclusion")
            require(rule in RULES, "there is no such rule")
            RULES[rule](conclusion, [premise.conclusion for premise in node.premises], *node.data)
            return self._assumptions(node)
        except Rejected as error:
            raise type(error)(f"{rule}: {error}") from None
        except (RecursionError, MemoryError, OverflowError):
            raise TooLarge(f"{rule}: the step is too large") from None
        except (TypeError, ValueError, AttributeError, LookupError) as error:
            raise Rejected(f"{rule}: malformed data ({error})") from None

    def _assumptions(self, node: Proof) -> frozenset[Term]:
        inherited = [self._rests_on[premise] for premise in node.premises]
        if node.rule == "assume":
            return frozenset([node.conclusion])
        if node.rule == "cite":
            return frozenset([make("schema", node.conclusion, value=node.data)])
        if node.rule == "discharge":
            return inherited[0] - {node.conclusion.args[0]}
        if node.rule in ("generalize", "instantiate"):
            names = node.data if node.rule == "generalize" else [name for name, _ in node.data]
            arbitrary = all(formula.free.isdisjoint(names) for formula in inherited[0])
            require(arbitrary, "something is assumed of a symbol that is taken as arbitrary")
        return frozenset().union(*inherited)
