# mypy: allow-untyped-calls
"""Claims of known truth: facts, their near misses, and random expressions against their digits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from random import Random

from proofs.kernel.syntax import read
from proofs.kernel.terms import Term
from proofs.kernel.verdicts import Claim
from tests.kernel.support import ROUGH, SMOOTH, random_text

from .facts import FAMILIES, FAR, Fact, Point, text
from .reading import Reading, digits_of

TINY = "1e-30"
VACUOUS = "vacuous"
DIGITS = 30
CHEAP = ("quadratic", "rational", "rounding", "closed forms", "probability")  # drawn twice as often


@dataclass(frozen=True)
class Case:
    """A claim that is not true fails at `point`. The hypotheses of a true one hold there."""

    family: str
    variant: str
    statement: str
    given: tuple[str, ...]
    integers: tuple[str, ...]
    truth: str  # a `Reading`, or vacuous
    point: Point

    @property
    def claim(self) -> Claim:
        hypotheses = [*self.given, *[f"IsInteger({name})" for name in self.integers]]
        return Claim(read(self.statement), tuple(map(read, hypotheses)))

    @property
    def witness(self) -> dict[str, Term]:
        return {name: read(text(value), "v") for name, value in self.point.items()}

    def __str__(self) -> str:
        return f"prove({self.statement!r}, {list(self.given)}, {list(self.integers)})"


def _relation(rng: Random, left: str, right: str, strict: bool = False) -> str:
    below, above, denied = ("<", ">", ">=") if strict else ("<=", ">=", ">")
    spellings = [
        *[f"{left} {below} {right}", f"{right} {above} {left}"] * 2,
        *[f"Not({left} {denied} {right})", f"{left} - ({right}) {below} 0"],
    ]
    return rng.choice(spellings)


def _variants(rng: Random, family: str, fact: Fact) -> Iterator[Case]:
    left, right, given = fact.left, fact.right, fact.given
    closest = fact.nearly if fact.tight is None else fact.tight

    def case(variant: str, claim: str, truth: str, point: Point, *more: str) -> Case:
        return Case(family, variant, claim, (*given, *more), fact.integers, truth, point)

    def claim(left: str, right: str) -> str:
        equation = fact.identity and rng.random() < 0.6
        return f"Eq({left}, {right})" if equation else _relation(rng, left, right)

    true, false, undefined = Reading.TRUE, Reading.FALSE, Reading.UNDEFINED
    yield case("as it is", claim(left, right), true, closest)
    yield case("moved by 1e-30", claim(left, f"{right} - {TINY}"), false, closest)
    yield case("moved by 1e-30", _relation(rng, left, f"{right} + {TINY}", True), true, closest)
    strict = _relation(rng, left, right, strict=True)
    if fact.tight is None:
        yield case("open end", strict, true, closest)
    else:
        yield case("made strict", strict, false, closest)
    if FAR in closest.values():
        shift = f"1e-{rng.randint(103, 150)}"
        yield from [case("beyond 1e100", claim(left, f"{right} - {shift}"), false, closest)] * 3
    if fact.outside:
        weaker, point = fact.outside
        yield replace(case("open end", claim(left, right), undefined, point), given=weaker)
    if fact.inside:
        yield case("contradictory", "1 < 0", VACUOUS, closest, f"{left} > {right}")
        yield from _at_one_point(rng, fact, case("", "", true, fact.inside))


def _at_one_point(rng: Random, fact: Fact, base: Case) -> Iterator[Case]:
    """The fact, spoiled at one value of one variable; and mended by excluding that value."""
    name, value = rng.choice(list(fact.inside.items()))
    x, left, right = f"({name} - {text(value)})", fact.left, fact.right
    dent = f"Piecewise(({left} - {TINY}, Eq({x}, 0)), ({right}, True))"
    false = rng.choice([f"{left} <= {dent}", f"And({left} <= {right}, {x}**2 > 0)"])
    hole = rng.choice([f"0/{x}", f"{x}/{x} - 1", f"0*log({x}**2)", f"0*{x}**-2"])
    undefined = _relation(rng, f"{left} + {hole}", right)
    yield replace(base, variant="false at one point", statement=false, truth=Reading.FALSE)
    yield replace(
        base, variant="undefined at one point", statement=undefined, truth=Reading.UNDEFINED
    )
    mended = (*base.given, f"Ne({name}, {text(value)})")
    statement = rng.choice([false, undefined])
    yield replace(base, variant="one point excluded", statement=statement, given=mended)


def _far_out(rng: Random) -> Case:
    """A bound that holds up to a huge x and fails after it."""
    k, a = rng.randint(101, 150), rng.randint(1, 99)
    statement = rng.choice(
        [
            f"x**2 <= {a}*10**{k}*x",
            f"log(x) <= log({a}) + {k}*log(10)",
            f"1/x >= 1e-{k}/{a}",
            f"sqrt(x) >= x/sqrt({a}e{k})",
            f"Min(x, {a}e{k}) >= x",
        ]
    )
    end, bounded = a * 10**k, rng.random() < 0.5
    given = ("x >= 1", f"x <= {a}e{k}") if bounded else ("x >= 1",)
    truth, point = (Reading.TRUE, end) if bounded else (Reading.FALSE, 2 * end)
    return Case("far out", "beyond 1e100", statement, given, (), truth, {"x": point})


def _expression(rng: Random) -> Case | None:
    """A random expression at one point, against a decimal just above or just below its value."""
    expression = random_text(rng, rng.choice([1, 2, 2]), SMOOTH + ROUGH)
    term = read(expression, "v")
    point = {name: Fraction(rng.randint(-4, 9), rng.choice([1, 1, 2, 3])) for name in "xy"}
    point = {name: value for name, value in point.items() if name in term.free}
    given = tuple(f"Eq({name}, {text(value)})" for name, value in point.items())
    case = Case("expression", "at a point", f"{expression} <= 0", given, (), "", point)
    nearest = digits_of(term, case.witness, DIGITS)
    if not isinstance(nearest, int):
        return None if nearest is None else replace(case, truth=nearest)
    offset, below = rng.choice([-1, 1]), rng.random() < 0.5
    sides = [expression, f"({nearest + offset}e-{DIGITS})"][:: 1 if below else -1]
    statement = _relation(rng, sides[0], sides[1], strict=rng.random() < 0.5)
    truth = Reading.TRUE if below is (offset > 0) else Reading.FALSE
    return replace(case, variant="moved by 1e-30", statement=statement, truth=truth)


def cases(seed: int) -> Iterator[Case]:
    """Without end, and without repeating a claim."""
    seen = set()
    for index in count():
        rng = Random(f"{seed} {index}")
        family = rng.choice([*FAMILIES, *CHEAP, "far out", *["expression"] * 10])
        if family in FAMILIES:
            case: Case | None = rng.choice(list(_variants(rng, family, FAMILIES[family](rng))))
        else:
            case = _far_out(rng) if family == "far out" else _expression(rng)
        if case and str(case) not in seen:
            seen.add(str(case))
            yield case
