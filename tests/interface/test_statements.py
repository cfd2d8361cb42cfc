"""The three forms of a statement, and the shorthands that the reader expands."""

import importlib.util
import linecache
import math
import random
from fractions import Fraction

import pytest
import sympy
from sympy import E, Function, Max, Rational, Sum, Symbol, log, sqrt, symbols

import proofs
from proofs import (
    Approx,
    BigO,
    Derivation,
    Entropy,
    Exists,
    Expectation,
    ForAll,
    Law,
    MutualInformation,
    NotationError,
    Probability,
    Variance,
)  # fmt: skip
from proofs.kernel.syntax import NAMED
from proofs.notation.printer import show
from proofs.notation.to_sympy import to_sympy

x, y, n, i, d, N, L, X, Y, P, eps = symbols("x y n i d N L X Y P varepsilon")
f, g, z = symbols("f g z", cls=Function)
HALF, RATE, SQUARE = Fraction(1, 2), 0.1, x**2 + 1


def reading(statement, doc=None, **declarations):
    doc = doc or Derivation(**declarations)
    doc.step(f"step {len(doc.outline.items)}", statement, split=False)
    return show(doc.outline.items[-1].term)


def refusal(statement, doc=None, **declarations):
    with pytest.raises(NotationError) as caught:
        reading(statement, doc, **declarations)
    return str(caught.value)


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        (lambda: x / x == 8 / 3, "x/x == 8/3"),
        (lambda: 0.35 < 0.1000000000000000000001, "0.35 < 0.1000000000000000000001"),
        (lambda: 0 < eps <= 1, "0 < varepsilon <= 1"),
        (lambda: sympy.exp(sympy.log(x)) > E * sympy.pi, "exp(log(x)) > E*pi"),
        (lambda: x * HALF < Rational(1, 3), "x*(1/2) < 1/3"),
        (lambda: SQUARE > abs(x) + max(x, 1), "1 + x**2 > Abs(x) + Max(x, 1)"),
        (lambda k=3: x > k, "x > 3"),
        (lambda: Sum(f(i), (i, 1, n)) > 0, "Sum(f(i), (i, 1, n)) > 0"),
        (lambda: Sum(j, (j, 1, n)) > 0, "Sum(j, (j, 1, n)) > 0"),  # noqa: F821
        (lambda: Sum(varepsilon * eps, (varepsilon, 1, n)) > 0,  # noqa: F821
         "Sum(varepsilon1*varepsilon, (varepsilon1, 1, n)) > 0"),
        (lambda: Max(f(i), (i, 1, n)) > 0, "Sup(f(i), (i, 1, n)) > 0"),
        (lambda: (x, y[i]) in {0, 1}, "(x, y[i]) in {0, 1}"),
        (lambda: Approx(x, 10.4572), "Approx(x, 10.4572, 0.00005)"),
        (lambda: Approx(x, -0.350), "Approx(x, -0.35, 0.0005)"),
        (lambda: Approx(x, 1_403_484), "Approx(x, 1403484, 0.5)"),
        (lambda: Approx(x, 1.4e6), "Approx(x, 1400000, 50000)"),
        (lambda: Approx(x, 2440, digits=3), "Approx(x, 2440, 5)"),
        (lambda: x == y == Approx(1.5) < 2, "x == y and Approx(y, 1.5, 0.05) and 1.5 < 2"),
        ("  log(2) ≈ 0.6930 ≤\n 1", "Approx(log(2), 0.693, 0.00005) and 0.693 <= 1"),
        ("\u03f5 < \u03b5", "\u03f5 < \u03b5"),
        ("ln(x) + abs(x) <= ceil(max(x, 1))", "log(x) + Abs(x) <= ceiling(Max(x, 1))"),
        ("gamma*N + S > I*beta + lambda + gamma(x)", "gamma*N + S > I*beta + lambda_ + gamma(x)"),
        (sympy.Le(x / y - sqrt(x) / 2, 0.35), "-sqrt(x)/2 + x/y <= 0.35"),
        (sympy.Eq(Sum(f(i), (i, 1, sympy.oo)), E), "Sum(f(i), (i, 1, oo)) == E"),
        (sympy.Gt(sympy.Derivative(f(x), x, 2), 0), "Derivative(Derivative(f(x), x), x) > 0"),
        (Symbol(r"\lambda_{1}") > Symbol("E") + Symbol("x'"), "lambda_1 > E_ + x_prime"),
    ],
)  # fmt: skip
def test_a_statement_is_read_as_written(statement, text):
    assert reading(statement) == text


def a_function():
    return x > 0


@pytest.mark.parametrize(
    ("statement", "remedy"),
    [
        (lambda: x ^ 2 > 0, "write **"),
        (lambda: (x > 0) & (y > 0), "write `and`"),
        (lambda: x > RATE, "the float 0.1 is not an exact number"),
        (lambda: x > math.pi, "is not an exact number"),
        (lambda: math.log(x) > 0, "math.log is not a function of the syntax"),
        (lambda: x(y + 1) > 0, "write * for a product"),
        (lambda: f > 0, "f is a function"),
        (lambda: log > 0, "not a variable"),
        (lambda: epss > 0, "did you mean eps?"),  # noqa: F821
        (lambda: Card(x) > 0, "import it from proofs"),  # noqa: F821
        (lambda: x + 1, "a relation"),
        (lambda: x is y, "not part of the statement syntax"),
        (lambda: x.real > 0, "not part of the statement syntax"),
        (lambda: Approx(x, y), "needs a decimal numeral"),
        (lambda: Approx(x, HALF), "needs a decimal numeral"),
        (lambda: x < Approx(1.5), "can only follow =="),
        (lambda: Approx(x, 1.5, digit=2), "takes only digits="),
        (lambda: sympy.Derivative(f(x), (x, 2)) > 0, "an order or a point"),
        (lambda: sympy.Derivative(f(x), (x, y)) > 0, "an order or a point"),
        (lambda: sympy.Derivative(f(x), (x, y), x) > 0, "an order or a point"),
        (lambda: Probability(x > 1) < 1, "declare them with random="),
        (eval("lambda: x > 0"), "cannot be found; give the statement as text"),
        (a_function, "must be a lambda"),
        (x == x, "already evaluated to True"),
        (sympy.Le(1, 2), "already evaluated to True"),
        (x > 1 / 3, "not a short decimal"),
        (sympy.Eq(x, sympy.I), "ImaginaryUnit"),
        (x > sympy.EulerGamma, "EulerGamma"),
        (x > sympy.zeta(y), "zeta"),
        (Symbol("p", prime=True) > x, "prime=True on p is not read"),
        (x > Symbol("x", integer=True), "two different symbols are both named x"),
        ("f(x) > 0", "functions=['f']"),
        ("Derivative(x**3, (x, 2)) == 12", "an order or a point"),
        ("sqr(x) > 0", "did you mean sqrt?"),
        ("x = 1", "write =="),
        ("2x > 1", "write * for a product"),
        ("x² > 1", "write **"),
        ("|x| > 1", "write Abs(x)"),
        ("x > 0 # and more", "`#` is not part"),
        ("x is 1", "`is` is not part"),
        ("", "empty"),
        ("x\0 > 0", "null"),
        (None, "NoneType"),
        pytest.param("-" * 5000 + "x > 0", "nested", id="deep"),
        pytest.param("x" * 200_000, "at most 100,000 characters", id="long"),
    ],
)
def test_what_could_be_misread_is_refused_with_the_remedy(statement, remedy):
    assert remedy in refusal(statement)


def test_an_error_names_the_line_inside_the_lambda():
    with pytest.raises(NotationError) as caught:
        reading(lambda: x
                < y ^ 2)  # fmt: skip
    assert caught.value.file == __file__
    assert "y ^ 2" in linecache.getline(__file__, caught.value.line)


def test_python_code_as_text_is_never_run(tmp_path):
    target = tmp_path / "made"
    assert "not part of the statement syntax" in refusal(f"open({str(target)!r}, 'w').close() > 0")
    assert not target.exists()


def test_lambdas_on_one_line_are_told_apart():
    pair = lambda: Approx(x, 0.10), lambda: Approx(x, 0.1)  # fmt: skip
    assert [reading(s) for s in pair] == ["Approx(x, 0.1, 0.005)", "Approx(x, 0.1, 0.05)"]


def test_names_are_resolved_when_the_lambda_is_passed():
    assert [reading(lambda: x > k) for k in (1, -2)] == ["x > 1", "x > -2"]  # noqa: B023


def test_source_that_changed_after_it_ran_is_refused(tmp_path):
    path = tmp_path / "edited.py"
    path.write_text("from sympy.abc import x\nclaim = lambda: x < 8/3\n")
    spec = importlib.util.spec_from_file_location("edited", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert reading(module.claim) == "x < 8/3"
    path.write_text("from sympy.abc import x\nclaim = lambda: x < 7/3\n# edited\n")
    assert "has changed" in refusal(module.claim)


def test_lambdas_work_in_notebook_cells_that_are_edited_and_run_again(python, tmp_path):
    script = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
cell = '''%config InteractiveShell.cache_size = 10
import sympy as sp, proofs
from proofs.notation.printer import show
x = sp.Symbol("x")
doc = proofs.Derivation()
doc.step("a", lambda: sp.log(x) < {}/3)
print(show(doc.outline.items[0].term))'''
for top in (8, 7):
    shell.run_cell(cell.format(top), store_history=True).raise_error()
"""
    ran = python("-c", script, IPYTHONDIR=str(tmp_path))
    assert ran.out.splitlines() == ["log(x) < 8/3", "log(x) < 7/3"], ran


def test_assumptions_on_a_symbol_become_hypotheses():
    k, doc = Symbol("k", integer=True, positive=True), Derivation()
    reading(lambda: k >= 1, doc)
    assert [show(item.term) for item in doc.outline.items] == ["IsInteger(k)", "k > 0", "k >= 1"]


def test_a_declared_function_can_be_used_in_text():
    assert reading("f(x) >= ln(x)", functions=["f"]) == "f(x) >= log(x)"


def test_a_symbol_is_never_taken_for_a_function_of_the_syntax():
    assert "rename it" in refusal("gamma(1) == 1", functions=["gamma"])
    assert "rename it" in refusal("Expectation(gamma) > 0", random=["gamma"])
    assert reading(Function("gamma")(x) > 0) == "gamma_(x) > 0"


def test_every_name_of_the_kernel_can_be_imported():
    assert all(repr(getattr(proofs, name)) == name for name in NAMED)
    with pytest.raises(NotationError, match="lambda"):
        ForAll(x > 0, x)


def test_the_words_of_sympy_stats_are_known():
    from sympy import stats

    text = reading(lambda: stats.P(X > 0) <= stats.Expectation(X), random=[X])
    assert text == reading(lambda: Probability(X > 0) <= Expectation(X), random=[X])


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        (lambda: Probability(X > x) < 1, "Probability(X(omega) > x, @) < 1"),
        (lambda: Variance(z(i)) < 1, "Variance(z(i, omega), @) < 1"),
        (lambda: Expectation(X - Expectation(X)) == 0,
         "Expectation(X(omega) - Expectation(X(omega), @), @) == 0"),
        (lambda: Entropy(X) >= Entropy(X, given=(Y, X)),
         "Entropy(X(omega), 0, @) >= Entropy(X(omega), (Y(omega), X(omega)), @)"),
        (lambda: Entropy(f(x), (x, P)) > 0, "Entropy(f(x), 0, (x, P)) > 0"),
        (lambda: MutualInformation(X, Y) > 0, "MutualInformation(X(omega), Y(omega), @) > 0"),
        (lambda: Law(X, Y == 1) == Law(X),
         "ConditionalLaw(X(omega), Y(omega) == 1, @) == Law(X(omega), @)"),
        (lambda: Expectation(X, (X, P)) > 0, "Expectation(X, (X, P)) > 0"),
        (lambda: X <= Expectation(x, (x, P)), "ForAll(X(omega) <= Expectation(x, (x, P)), omega)"),
    ],
)  # fmt: skip
def test_random_variables_are_functions_of_the_outcome(statement, text):
    assert reading(statement, random=[X, Y, z]) == text.replace("@", "(omega, Omega)")


def test_a_variable_of_the_authors_is_not_taken_for_the_outcome():
    assert "rename yours" in refusal("omega > X", random=[X])
    assert reading("omega > 0") == "omega > 0"


def test_a_definition_with_a_random_variable_is_random():
    doc = Derivation(random=[X])
    doc.define(L, lambda: 2 * X)
    doc.define(N, lambda: Expectation(L))
    assert reading(lambda: L > N, doc) == "ForAll(L(omega) > N, omega)"
    assert reading(lambda: Expectation(L, (X, P)) > 0, doc) == "Expectation(2*X, (X, P)) > 0"


def test_a_definition_varies_with_a_bound_letter_that_it_mentions():
    doc = Derivation()
    doc.define(L, lambda: log(d))
    doc.define(N, lambda: L + i)
    doc.define(g, lambda n: n * N)
    assert reading(lambda: Sum(N, (d, 1, n)) > N, doc) == "Sum(log(d) + i, (d, 1, n)) > N"
    assert reading(lambda: Sum(g(i), (i, 1, n)) > 0, doc) == "Sum(i*(L + i), (i, 1, n)) > 0"
    assert reading(lambda: Sum(g(n), (n, 1, 3)) > 0, doc) == "Sum(g(n), (n, 1, 3)) > 0"
    assert reading(lambda: ForAll(N > 0, L), doc) == "ForAll(L + i > 0, L)"
    assert "takes 1 argument" in refusal(lambda: g(x, y) > 0, doc)


def test_an_expansion_too_long_to_print_is_refused():
    doc = Derivation()
    for k in range(1, 60):
        doc.define(f"a{k}", f"a{k - 1}/b{k - 1}")
        doc.define(f"b{k}", f"b{k - 1}/a{k - 1}")
    assert "more than 100,000 parts" in refusal("ForAll(a59 > 0, a0)", doc)


def test_a_formula_can_be_defined():
    doc = Derivation()
    doc.define(L, lambda: x > 0)
    doc.define(g, lambda n: n > x)
    assert reading(lambda: L and g(1), doc) == "x > 0 and g(1)"
    assert show(doc.outline.claim(doc.outline.items[-1]).meaning(doc.outline.items[-1].term)) == (
        "0 < x < 1"
    )


def test_a_quantified_integer_stays_an_integer():
    assert (
        reading(lambda: Exists(2 * n == 1, n), integers=[n])
        == "Exists(IsInteger(n) and 2*n == 1, n)"
    )


def test_big_o_asks_for_a_constant_that_no_other_letter_is():
    doc, C = Derivation(integers=[d]), Symbol("C")
    doc.define(N, lambda: C * d / eps)
    assert reading(lambda: BigO(N, d / eps, (d, eps), eps > 0), doc) == (
        "Exists(ForAll(Implies(IsInteger(d) and varepsilon > 0, "
        "Abs(C*d/varepsilon) <= C1*(d/varepsilon)), d, varepsilon), C1)"
    )


def test_sympy_objects_keep_their_value_there_and_back():
    rng = random.Random(3)
    shapes = [
        lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b, lambda a, b: a / (b**2 + 1),
        lambda a, b: -a * Rational(2, 3), lambda a, b: sympy.Abs(a) ** Rational(-3, 2) - b,
        lambda a, b: (-a) ** 3, lambda a, b: Max(a, b), lambda a, b: 2 ** -sympy.sin(a),
    ]  # fmt: skip

    def expression(depth):
        if depth == 0:
            return rng.choice([x, y + Rational(1, 7), x * y - 5])
        return rng.choice(shapes)(expression(depth - 1), expression(rng.randrange(depth)))

    point = {x: Rational(-7, 3), y: Rational(5, 2)}
    for _ in range(60):
        value, doc = expression(3), Derivation()
        if value.has(sympy.zoo, sympy.nan, sympy.re, sympy.im):
            continue
        doc.define(L, value)
        back = to_sympy(doc.outline.items[-1].term)
        assert float(back.evalf(subs=point)) == pytest.approx(float(value.evalf(subs=point)))


def test_to_sympy_does_not_evaluate():
    doc = Derivation()
    doc.step("a", "x/x <= exp(log(x)) + 1 - 1")
    relation = to_sympy(doc.outline.items[0].term)
    assert isinstance(relation, sympy.Le) and relation.lhs.has(x) and relation.rhs.has(log)


@pytest.mark.parametrize(
    "claim",
    [
        "ForAll(x*x == x, (x, 0, 1))",
        "Max(t*(1 - t), (t, 0, 1)) <= 0",
        "Sup(x*(n - x), (x, 0, n)) >= 0",
        "Derivative(exp(x), (x, n)) == exp(n)",
    ],
)
def test_a_range_or_an_order_that_reads_two_ways_is_refused(claim):
    with pytest.raises(proofs.NotationError, match="could"):
        proofs.prove(claim, integers=["n"])


@pytest.mark.parametrize(
    "claim",
    [
        "ForAll(k*k == k, (k, 0, 1))",
        "ForAll(t >= 1, (t, 1, n))",
        "ForAll(x*x == x, (x, Between(0, 1)))",
        "ForAll(x*x <= x, (x, Interval(0, 1)))",
        "Derivative(exp(x), (x, n + 0)) == exp(n)",
    ],
)
def test_its_plain_spellings_are_read(claim):
    assert proofs.prove(claim, integers=["n"]).verdict == "proved"
