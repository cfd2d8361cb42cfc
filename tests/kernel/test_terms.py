"""Terms, substitution, reading, the tableau, and the kernel's independence."""

import ast
import itertools
import random
import re
import sys
import weakref
from functools import reduce
from pathlib import Path

import pytest
from flint import fmpq

import proofs.kernel
from proofs.kernel.errors import Rejected, TooLarge
from proofs.kernel.logic import contradictory
from proofs.kernel.syntax import Unreadable, read
from proofs.kernel.terms import (
    BOUND,
    FALSE,
    ONE,
    TRUE,
    abstract,
    fill,
    make,
    num,
    shift,
    substitute,
    subterms,
    var,
)

from .support import ROUGH, SMOOTH, random_text, term


def test_substitution_is_replacement_of_text_and_captures_nothing():
    rng = random.Random(4)
    for _ in range(300):
        text = random_text(rng, 3, SMOOTH + ROUGH)
        written, value = read(text, "v"), read("f(k2, k3, y)", "v")  # named like its binders
        fresh = read(re.sub(r"\bx\b", "f(a, b, y)", text), "v")
        expected = substitute(fresh, {"a": var("k2"), "b": var("k3")})
        assert substitute(written, {"x": value}) is expected
        assert fill(abstract(written, "x"), value) is expected
        inner = read(f"Lambda((y, x), {text})", "l").args[0].args[0]
        assert abstract(abstract(written, "y"), "x") is inner
        assert fill(shift(inner), value) is inner
        assert shift(shift(inner), 2) is shift(inner, 3)


def test_the_name_of_a_bound_variable_is_not_replaced():
    assert substitute(read("Sum(k, (k, k))", "v"), {"k": ONE}) is read("Sum(k, (k, 1))", "v")


def test_functions_are_substituted_at_once_and_under_binders():
    values = {"f": term("Lambda((a, b), Sum(a*j - b*x, (j, 1, a)))"), "x": var("y")}
    result = substitute(term("Sum(f(k, f(x, k)), (k, S))"), values)
    inner = "Sum(y*i - k*x, (i, 1, y))"
    assert result is term(f"Sum(Sum(k*j - {inner}*x, (j, 1, k)), (k, S))")


@pytest.mark.parametrize(
    ("op", "args", "value"),
    [
        ("nothing", [], None),
        ("add", [], None),
        ("add", [ONE, TRUE], None),
        ("not", [ONE], None),
        ("lambda", [ONE, ONE], None),
        ("num", [], 0.5),
        ("num", [], 1),
        ("var", [], 1),
        ("exp", [ONE], "x"),
        ("lambda", [ONE], 1),
        ("bound", [], -1),
        ("bound", [], "0"),
    ],
)
def test_a_malformed_term_cannot_be_made(op, args, value):
    with pytest.raises(Rejected):
        make(op, *args, value=value)


def test_terms_are_immutable_shared_and_of_limited_depth():
    assert num(fmpq(2, 4)) is num(fmpq(1, 2))
    assert num(-1) is not num(-2)  # their hashes are equal
    with pytest.raises(AttributeError):
        ONE.value = fmpq(0)
    with pytest.raises(TooLarge):
        reduce(lambda inner, _: make("exp", inner), range(201), ONE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.30000000000000001", num(fmpq(30000000000000001, 10**17))),
        ("1_0e-2", num(fmpq(1, 10))),
        ("x/x", make("div", var("x"), var("x"))),
        ("False", FALSE),
        ("1 < x <= 1", make("and", make("lt", ONE, var("x")), make("le", var("x"), ONE))),
        ("+x + 1 + 1", make("add", var("x"), ONE, ONE)),
        ("1 not in x", make("not", make("in", ONE, var("x")))),
        ("Piecewise((1, True), (x, True))", make("if", TRUE, ONE, var("x"))),
        ("Derivative(x, x)", make("derivative", var("x"), BOUND, value="x")),
        ("Derivative(x, (x, 1))", make("derivative", ONE, BOUND, value="x")),
        ("(\u03b5 +\r\n 1.5)", var("\u03b5") + num(fmpq(3, 2))),
        ("\u03f5 + \u03b5", var("\u03f5") + var("\u03b5")),
        ("Sum(k, (k, k))", make("sum", var("k"), BOUND, value="k")),
        ("Lambda((x, y), x)", make("lambda", make("lambda", shift(BOUND), value="y"), value="x")),
    ],
)
def test_text_is_read_as_written(text, expected):
    assert read(text, "?") is expected


@pytest.mark.parametrize(
    "text",
    [
        *["x^2 > 0", "x", "x < oo", "0x10 > 0", "1j > 0", "1e9999 > 0", "x.y > 0", "x is y", "x <"],
        *["log(x, base=2) > 0", "Sum(k, (E, 1, 2)) > 0", "Limit(x, (x, 0)) > 0", "True + 1 > 0"],
        *["Integral(x, (x, oo, 0)) > 0", "Sum(k(1), (k, S)) > 0", "exp(1, 2) > 0", "x > 0\0"],
        *["Limit(1/x, x, a) == 0", "Limit(1/x, x) == 0", "Limit(1/x, (x, -oo)) == 0"],
        *[
            "Lambda(x, y, z)",
            "Piecewise(1) > 0",
            "Piecewise((1, True, 2)) > 0",
            "-" * 5000 + "x > 0",
            "x > " + "0" * 100_001,
        ],
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_unreadable_text_is_refused(text):
    with pytest.raises(Unreadable):
        read(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x", "a relation"),
        ("(x < 1) + 1 > 0", "a number is needed"),
        ("x^2 > 0", "for a power"),
        ("x > '\ud800'", "surrogate"),
        ("Lambda(x, y, z)", "write Lambda"),
        ("Between(1, 2, 3) == x", "takes 2"),
        ("Sum(1) > 0", "what it ranges over"),
        ("Sum(k, k) > 0", "Sum has arguments of the wrong number"),
        ("ForAll(x < 1, (x, 1, 2, 3))", "forall_in has arguments of the wrong number"),
        *[(f"Sum(k, {limits}) > 0", "needs a variable here") for limits in ("()", "(1, S)")],
        *[(f"{text} > 0", "not part of") for text in ("x @ y", "x is y", "f()")],
        *[(f"Integral(x, (x, {ends})) > 0", "oo can only") for ends in ("oo", "oo, 0", "+oo, 0")],
    ],
    ids=ascii,
)
def test_a_refusal_gives_its_reason(text, reason):
    with pytest.raises(Unreadable, match=reason):
        read(text)


@pytest.mark.parametrize(
    ("text", "place"), [("(x >\n  1 +)", (2, 6)), ("x > 0\0", (1, 1))], ids=ascii
)
def test_a_refusal_gives_its_place(text, place):
    with pytest.raises(Unreadable) as refusal:
        read(text)
    assert (refusal.value.line, refusal.value.column) == place


def test_what_a_term_knows_of_itself():
    shared = make("exp", var("x"))
    total = make("add", shared, shared, var("y"))
    assert (total.depth, total.free) == (2, {"x", "y"})
    assert list(subterms(total)) == [total, shared, var("x"), var("y")]
    assert repr(shared) == "exp(var(x))"
    assert make("schema", make("lt", total, ONE), value=("x",)).free == {"y"}


def test_the_tableau_agrees_with_truth_tables():
    rng, atoms = random.Random(5), [term(f"x <= {k}") for k in range(4)]
    tables = {
        "not": lambda a: not a,
        "and": lambda *parts: all(parts),
        "or": lambda *parts: any(parts),
        "implies": lambda a, b: b or not a,
        "iff": lambda a, b: a == b,
    }
    leaves = [*atoms, *atoms, term("0 < x"), term("1 < x"), TRUE, FALSE]

    def formula(depth):
        if depth == 0:
            return rng.choice(leaves)
        op = rng.choice(list(tables))
        arity = {"not": 1, "and": rng.randint(1, 3), "or": rng.randint(1, 3)}.get(op, 2)
        return make(op, *[formula(rng.randrange(depth)) for _ in range(arity)])

    def truth(formula, row):
        if formula.op in tables:
            return tables[formula.op](*[truth(arg, row) for arg in formula.args])
        known = dict(zip(leaves[4:], [*row, not row[0], not row[1], True, False], strict=True))
        return known[formula]

    answers = []
    for _ in range(1500):
        signed = [(formula(4), rng.random() < 0.5) for _ in range(rng.randint(1, 5))]
        rows = itertools.product([False, True], repeat=4)
        answers.append(not any(all(truth(f, row) == t for f, t in signed) for row in rows))
        assert contradictory(signed) == answers[-1], signed
    assert 300 < sum(answers) < 1200


def test_the_kernel_imports_nothing_else_of_ours_and_not_sympy():
    imported = set()
    for path in Path(proofs.kernel.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("proofs" if node.level else node.module)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names == {
        "flint",
        "mpmath",
    }


def test_an_interrupt_is_not_lost_while_terms_are_freed():
    """An exception in a weak reference's callback is dropped, so no callback may be in Python."""
    calls = []
    doomed = make("exp", make("var", value="freed at once"))
    alive = weakref.ref(doomed)
    proofs.kernel.terms._RECENT.clear()
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    del doomed
    sys.setprofile(None)
    assert alive() is None and calls == []
