"""Every axiom on small models, read by the oracle and by the kernel's evaluator."""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from proofs.kernel.axioms import AXIOMS, axiom
from proofs.kernel.meaning import core
from proofs.kernel.syntax import read
from proofs.kernel.terms import ONE, TRUE, TWO, make, substitute
from proofs.notation.printer import show

from .models import models, reader
from .support import evaluated

EDGES = tomllib.loads(Path(__file__).with_name("countermodels.toml").read_text(encoding="utf-8"))


def formulas(text):
    return [read(part.strip()) for part in text.replace("|-", ";").split(";") if part.strip()]


@cache
def models_of(name):
    return list(models(formulas(AXIOMS[name]), 25))


@pytest.mark.parametrize("name", AXIOMS)
def test_axiom_holds_where_its_side_conditions_do(name):
    assert len(models_of(name)) >= 10, "the side conditions are hardly ever met"
    conclusion = formulas(AXIOMS[name])[-1]
    distinct = {tuple(model.items()): oracle for model, oracle in models_of(name)}
    for model, oracle in distinct.items():
        assert oracle.value(conclusion), model


@pytest.mark.parametrize("name", AXIOMS)
def test_evaluator_never_contradicts_an_axiom(name):
    for model, _ in models_of(name):
        instance = substitute(axiom(name), {key: core(value) for key, value in model.items()})
        assert evaluated(instance) is not False, model


def loosened(condition):
    """The condition without one of its conjuncts, or with `<=` for one `<`."""
    args = condition.args
    if condition.op == "lt":
        yield make("le", *args)
    if condition.op == "and":
        for i, part in enumerate(args):
            others = [*args[:i], *args[i + 1 :]]
            yield make("and", *others) if others[1:] else others[0]
            yield from (make("and", *args[:i], new, *args[i + 1 :]) for new in loosened(part))
    if condition.op in ("forall", "forall_in", "implies"):
        yield from (condition.with_args([*args[:-1], new]) for new in loosened(args[-1]))


def weakenings(name):
    """The axiom with one side condition dropped or loosened, by a description of the change."""
    parts = formulas(AXIOMS[name])
    return {
        f"without {show(old)}" if new is TRUE else f"with {show(new)}": [
            *parts[:i],
            new,
            *parts[i + 1 :],
        ]
        for i, old in enumerate(parts[:-1])
        for new in (TRUE, *loosened(old))
    }


def refutes(text, parts):
    pairs = [pair.split("=", 1) for pair in text.split("; ")]
    oracle = reader({name: read(value, "?") for name, value in pairs}, parts)
    return all(map(oracle.value, parts[:-1])) and not oracle.value(parts[-1])


@pytest.mark.parametrize("name", EDGES["countermodels"])
def test_axiom_survives_the_countermodels_of_its_weaker_forms(name):
    """So dropping any of its side conditions fails here."""
    assert not [
        text for text in EDGES["countermodels"][name] if refutes(text, formulas(AXIOMS[name]))
    ]


@pytest.mark.parametrize("name", AXIOMS)
def test_each_side_condition_has_a_countermodel_or_a_reason(name):
    unrefuted = {
        change
        for change, parts in weakenings(name).items()
        if not any(refutes(text, parts) for text in EDGES["countermodels"].get(name, ()))
    }
    assert unrefuted == {
        *EDGES["redundant"].get(name, ()),
        *EDGES["beyond_the_oracle"].get(name, ()),
    }


SLIPS = {
    "add": "sub", "sub": "add", "mul": "add", "div": "mul", "le": "gt", "lt": "ge", "sin": "cos",
    "and": "or", "or": "and", "exp": "cosh", "sum": "product", "max": "min",
}  # fmt: skip


def miscopies(term):
    """The term with one operator changed, or with one value halved or off by one."""
    if term.op in SLIPS and (len(term.args) == 2 or term.op != "add"):
        yield make(SLIPS[term.op], *term.args, value=term.value)
    if term.op in ("num", "var", "call", "bound", "card"):
        yield from (term + ONE, term / TWO)
    for i, arg in enumerate(term.args):
        for wrong in miscopies(arg):
            yield term.with_args([*term.args[:i], wrong, *term.args[i + 1 :]])


# On finite models every set is finite and every mean exists, so these survive any small slip.
SLIP_PROOF = ("finite", "integrable", "integrable_on", "independent", "not")


@pytest.mark.parametrize(
    "name", [n for n in AXIOMS if formulas(AXIOMS[n])[-1].op not in SLIP_PROOF]
)
def test_models_notice_a_slip_in_the_conclusion(name):
    slips = miscopies(formulas(AXIOMS[name])[-1])
    assert any(not oracle.value(slip) for slip in slips for _, oracle in models_of(name))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("discrete", "IsInteger(n);", ""),
        ("induction", "p(m);", ""),
        ("induction", "m <= n |-", "|-"),
        ("floor", "x < floor(x) + 1", "x < floor(x) + 1/2"),
        ("exp_tangent", "x != 0", ""),
        ("exp_log", "0 < x", "0 <= x"),
        ("sqrt", "0 <= x |-", "|-"),
        ("power", "0 < x", "0 <= x"),
        ("power_of_zero", "0 < y", "0 <= y"),
        ("power_step", "x != 0 or 0 <= n", ""),
        ("cos_sum", "- sin", "+ sin"),
        ("sin_positive", "0 < x;", "0 <= x;"),
        ("gamma", "0 < x |-", "|-"),
        ("binomial_outside", "0 <= n and", ""),
        ("binomial_theorem", "(k, 0, n)", "(k, 1, n)"),
        ("increasing", "Continuous(f(x), (x, a, b));", ""),
        ("increasing", "a <= b;", ""),
        ("increasing_strict", "a < b;", "a <= b;"),
        ("antiderivative", "g(b) - g(a)", "g(a) - g(b)"),
        ("reversed_integral", "-Integral", "Integral"),
        ("limit_order", "|- 0 <= c", "|- 0 < c"),
        ("limit_squeeze", "Tends(h(x), (x, c));", ""),
        ("limit_of_steps", "0 <= g(k)", "True"),
        ("limit_of_steps", "<= f(m) + g(m)", "<= f(m)"),
        ("limit_table", "0 < b", "0 <= b"),
        ("sup_least", "S)) <= c", "S)) < c"),
        ("in_empty", "not in", "in"),
        ("iid_independent", "IID(P, n)", "Law((x, x), (x, P))"),
        ("maps_size", "Card(B)**Card(A)", "Card(A)**Card(B)"),
        ("maps_replace", "i in A;", ""),
        ("sum_reindex", "ForAll(h(y) in A and g(h(y)) == y, (y, B))", ""),
        ("range_size", "a <= b + 1", "a <= b + 2"),
        ("sum_last", "a <= b", "a <= b + 1"),
        ("bernoulli", "q*f(a) + (1 - q)*f(b)", "q*f(b) + (1 - q)*f(a)"),
        ("normal_square", "+ s**2", "+ s"),
        ("sup_attained", "Exists(y in S, y) |-", "|-"),
        ("sup_upper", "y in S |-", "|-"),
        ("limit_composed", "Tends(f(x), (x, c)) |-", "|-"),
        ("vc_nonempty", "HasVCDimension(S, n) |-", "|-"),
        ("increasing_strict", "0 < Derivative", "0 <= Derivative"),
        ("parity", "cos(-x) == cos(x)", "cos(-x) == -cos(x)"),
        ("independent_product", "i != j;", ""),
        ("iid_marginal", "i in Between(1, n)", "i in Between(0, n); 1 <= n"),
        ("entropy_support", "<= Expectation", ">= Expectation"),
        ("reference_bound", "<= Sum", ">= Sum"),
        ("kl_normal", "2*s**2", "s**2"),
        ("kl_bernoulli", "and a != b", ""),
        ("kl_chain", "/ Card(S)", ""),
        ("kl_iid", "n * KL", "KL"),
        ("total_variation", "TV(P, Q)", "TV(P, Q)/2"),
    ],
)
def test_models_catch_a_plausible_miscopy(name, old, new):
    assert old in AXIOMS[name]
    text = AXIOMS[name].replace(old, new)
    conclusion = formulas(text)[-1]
    assert any(not oracle.value(conclusion) for _, oracle in models(formulas(text), 400))
