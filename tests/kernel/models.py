"""Small seeded models of formulas that have symbols for numbers, sets, laws and functions."""

import random
from functools import cache

from proofs.kernel.syntax import read
from proofs.kernel.terms import SYMBOLS, subterms

from .oracle import FAR, OVER_LAW, OVER_SET, UNIVERSE, Oracle, real
from .support import NUMBERS

SETS = ["EmptySet", "{1}", "{0, 1}", "{1, 2}", "{0, 1, 2}", "{-1, 0, 1}"]
LAWS = ["Bernoulli(1/3, 0, 1)", "Bernoulli(3/4, 0, 1)", "Uniform({0, 1, 2})", "Uniform({-1, 2})"]
JOINT_LAWS = [
    *["IID(Bernoulli(1/3, 0, 1), 2)", "IID(Bernoulli(1/4, 1, 2), 3)"],
    "Bernoulli(1/3, (0, 0), (1, 1))",
]
BODIES = {
    "number": NUMBERS,
    "set": SETS,
    "law": LAWS,
    "joint law": JOINT_LAWS,
    "map": ["(0, 1)", "(1, 1)", "Map(1 - j, (j, {0, 1}))", "Map(2, (j, {1}))"],
    "function": [
        *["t", "1", "t + 1", "t - 1", "1 - t", "t**2", "-t", "Indicator(t > 0)"],
        *["Indicator(t == 1)", "Max(0, Min(2, floor(t)))"],
    ],
    "function of two": ["t + 2*u", "t*u - 1", "Indicator(t < u)", "t**2"],
    "function of a pair": ["t[1] + 2*t[2]", "t[1]*t[2] - 1", "t[2]**2"],
    "function to laws": ["Bernoulli(1/(2 + t**2), 0, 1)", "Bernoulli(1/4, t, 1)", LAWS[0]],
    "function to sets": ["{t, 1}", "Between(0, t)", "EmptySet"],
    "curve": [
        "1",
        "t",
        "2*t",
        "t**2",
        "t**2/2 + 1",
        "Abs(t)",
        "Indicator(t > 0)",
        "Indicator(t <= 0)",
    ],
    "tail": ["0", "1", "-1/(1 + t**2)", "2 + 1/(1 + t**2)", "-1", "t", "2*t + 1", "sin(t)"],
    "short tail": ["0", "1", "exp(-t)", "2 + t*exp(-t)", "-exp(-2*t)", "t", "sin(t)"],
    "predicate": ["t > 0", "t < 2", "t == 1", "IsInteger(t)", "True", "False"],
    "predicate of two": ["t <= u", "t == u", "True", "t != u"],
}
SET_PLACES = {
    **{op: [0] for op in (*OVER_SET, "finite", "card", "uniform", "vc_dimension")},
    **{op: [0, 1] for op in ("subset", "maps", "complement")},
    **{op: [1] for op in ("in", "insert")},
}
LAW_PLACES = {
    **{op: [0] for op in (*OVER_LAW, "iid")},
    **{op: [0, 1] for op in ("kl", "finite_kl", "tv")},
}
PLACES = {
    "joint law": {"independent": [0]},
    "law": LAW_PLACES,
    "set": SET_PLACES,
    "map": {"at": [0], "replace": [0]},
}


def role(symbol, parts):
    """What kind of thing a symbol stands for, from the places in which it occurs."""
    ops, arity = {part.op for part in parts}, len(symbol.args)
    uses = [part for part in parts if part.op == symbol.op and part.value == symbol.value]
    for kind, places in PLACES.items():
        if any(part.args[i] in uses for part in parts for i in places.get(part.op, ())):
            return f"function to {kind}s" if arity else kind
    if symbol.op == "var":
        return "number"
    kind = "predicate" if symbol.op == "holds" else "function"
    if arity == 2:
        return f"{kind} of two"
    if any(part.op == "joint" and part.args[1] in uses for part in parts):
        return "function to laws"
    if any(use.args[0].op == "pair" for use in uses):
        return "function of a pair"
    if {"tends", "log"} <= ops:  # the logarithm of a far point is not far
        return "short tail"
    if kind == "function" and ops & {"tends", "continuous", "integrable_on", "differentiable"}:
        return "tail" if "tends" in ops else "curve"
    return kind


@cache
def choices(kind, arity):
    wrapper = ["{}", "Lambda(t, {})", "Lambda((t, u), {})"][arity]
    return [read(wrapper.format(text), "?") for text in BODIES[kind]]


def pools(formulas, numbers):
    """For each symbol, the values that are tried."""
    parts = list(subterms(*formulas))
    kinds = {p.value: (role(p, parts), len(p.args)) for p in parts if p.op in SYMBOLS}
    extra = {("number", 0): numbers}
    return {name: [*choices(*kind), *extra.get(kind, ())] for name, kind in kinds.items()}


def reader(model, formulas):
    """The oracle for a model, with a universe that suits these formulas."""
    oracle = Oracle(model, total=True)
    far = FAR if any(part.op == "tends" for part in subterms(*formulas)) else []
    ends = [real(oracle.symbols[name]) for name in "ab" if name in model]
    oracle.universe = [*UNIVERSE, *far, sum(ends) / 2]  # a quadratic's mean value is midway
    return oracle


def models(formulas, wanted, attempts=5000, reader=reader, numbers=()):
    """Models of all formulas but the last, found by redrawing a symbol of one that fails."""
    rng, values = random.Random(0), pools(formulas, numbers)
    model, redraw = {}, list(values)
    for attempt in range(1, attempts):
        model = model | {name: rng.choice(values[name]) for name in redraw}
        oracle = reader(model, formulas)
        failed = next((c for c in formulas[:-1] if not oracle.value(c)), None)
        if failed is None:
            yield model, oracle
            if (wanted := wanted - 1) == 0:
                return
        keep = failed and failed.free and attempt % 40
        redraw = [rng.choice(sorted(failed.free))] if keep else list(values)
