"""Short ways to write terms and certificates, and seeded random terms."""

from functools import reduce

from flint import ctx

from proofs.kernel.errors import TooLarge, Undecided
from proofs.kernel.evaluation import Evaluator
from proofs.kernel.meaning import core
from proofs.kernel.rules import Proof
from proofs.kernel.syntax import read


def term(text):
    return core(read(text, "?"))


def body(text):
    """The text as a binder's body, with `x` bound."""
    return term(f"Lambda(x, {text})").args[0]


def step(rule, conclusion, premises=(), *data):
    """A certificate node. A premise that is not yet a certificate is assumed."""
    nodes = [p if isinstance(p, Proof) else step("assume", p) for p in premises]
    return Proof(rule, term(conclusion) if isinstance(conclusion, str) else conclusion, nodes, data)


SQUARED_OFTEN = reduce(lambda square, _: square * square, range(100), term("2"))


def evaluated(closed, known=None):
    """The kernel's value of a core term, or None if it cannot tell."""
    try:
        with ctx.workprec(80):
            return Evaluator(known).value(closed)
    except (Undecided, TooLarge):
        return None


NUMBERS = ["-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "2", "3"]
SMOOTH = [
    *[f"{name}(@)" for name in ("exp", "log", "sqrt", "sin", "cos", "tan", "atan", "erf", "Abs")],
    *["sinh(@)", "cosh(@)", "tanh(@)", "log(@, @)", "Max(@, @)", "Min(@, @, @)", "-@"],
    *["@ + @", "@ - @", "@ * @", "@ * @ * @", "@ / @", "@ ** @", "@ ** 3", "@ ** -2", "@ ** 0"],
]
ROUGH = [
    *["floor(@)", "ceiling(@)", "gamma(@)", "factorial(@)", "binomial(@, @)", "Indicator(?)"],
    *["Piecewise((@, ?), (@, True))", "Piecewise((@, ?), (@, ?))", "@ ** (1/2)", "@ ** (-1/2)"],
    *["Sum($, (#, x, 2))", "Product($, (#, 0, y))", "Card(Complement({x, 1}, {y}))"],
    *["Card(Image($, (#, {0, x})))", "Card(Filter($ < 1, (#, {1, y})))"],
    *["Expectation($, (#, Uniform({1, x})))", "Variance($, (#, Bernoulli(y, 0, 2)))"],
    "Probability($ > 0, (#, Bernoulli(1/3, x, 1)))",
    "Expectation(y, (#, Uniform(Between(1, x))))",
    "Expectation(u, (u, ConditionalLaw($, # > x, (#, Uniform({-1, 0, 1})))))",
    "Expectation(u[1], (u, Law(($, 1), (#, Bernoulli(1/2, 1, y)))))",
]
FORMULAS = [
    *["@ < @", "@ <= @", "@ > @", "@ >= @", "@ == @", "@ != @", "IsInteger(@)", "Approx(@, @, 1)"],
    *["? and ?", "? or ?", "not ?", "Implies(?, ?)", "Equivalent(?, ?)", "Subset({x}, {y, 1})"],
    *["ForAll($ > 0, (#, -1, 1))", "Exists($ > 0, (#, {x, 2}))"],
]


def random_text(rng, depth, shapes, names=("x", "y"), formula=False, formulas=FORMULAS):
    """In a shape, `@` is a value, `?` a formula and `#` a new variable, under which `$` is a value
    and `%` a formula."""
    if not formula and (depth <= 0 or rng.random() < 0.15):
        return f"({rng.choice(names if rng.random() < 0.7 else NUMBERS)})"
    shape = rng.choice((formulas if depth > 0 else FORMULAS[:6]) if formula else shapes)
    new = f"k{len(names)}"
    holes = {
        "@": lambda: random_text(rng, depth - 1, shapes, names, False, formulas),
        "?": lambda: random_text(rng, depth - 1, shapes, names, True, formulas),
        "$": lambda: random_text(rng, depth - 1, shapes, (*names, new, new), False, formulas),
        "%": lambda: random_text(rng, depth, shapes, (*names, new, new), True, FORMULAS[:6]),
        "#": lambda: new,
    }
    return "(" + "".join(holes[c]() if c in holes else c for c in shape) + ")"
