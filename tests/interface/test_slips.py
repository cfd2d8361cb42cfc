"""Honest use, and slips of the hand, that could get a verdict on something else than was meant."""

import os
import sys
import types
from pathlib import Path

import pytest
from sympy import Derivative, Float, Function, IndexedBase, Integer, Integral, Symbol, symbols

import proofs
from proofs import Approx, Derivation, InputError
from proofs.prover.driver import Prover
from proofs.prover.task import Outcome

x, y = symbols("x y")
g = Function("g")


def check(*targets, **options):
    return proofs.check(*targets, log=None, **options)


def verdicts(doc):
    return {r.step: r.verdict for r in check(doc) if r.verdict != "given"}


def citing(*statements, **declarations):
    doc = Derivation(functions=["f", "g"], **declarations)
    for number, statement in enumerate(statements):
        doc.cite(f"book {number}", statement, source="A Book")
    return doc


@pytest.mark.parametrize(
    ("citations", "statement"),
    [
        (["g(x + y) == g(x) + g(y)"], "g(3*x) == 3*g(x)"),
        (["f(x) >= g(x)", "g(x) >= 0"], "f(1) + f(2) >= 0"),
    ],
)
def test_a_point_against_a_citation_refutes_nothing(citations, statement):
    doc = citing(*citations)
    doc.step("follows", statement)
    doc.erratum("no slip", written=statement, corrected="1 > 0")
    report = check(doc, timeout=1)
    assert report["follows"].verdict in ("proved", "unknown")
    assert report["no slip"].verdict == "unknown"


def test_a_point_that_meets_the_citations_refutes():
    doc = citing("f(x) >= 1")
    doc.step("too much", "f(0) >= 2")
    doc.step("unrelated", "g(0) >= 2")
    assert verdicts(doc) == {"book 0": "cited", "too much": "refuted", "unrelated": "refuted"}


def test_a_new_citation_outdates_a_cached_counterexample(tmp_path):
    for citations, verdict in (([], "refuted"), (["f(x) >= 0"], "proved")):
        doc = citing(*citations)
        doc.step("sum", "f(1) + f(2) >= 0")
        assert proofs.check(doc, log=tmp_path)["sum"].verdict == verdict


def test_a_citation_speaks_of_one_law_of_the_outcome():
    (citation,) = check(citing("Expectation(X) == c", random=["X"])).runs[0].citations
    assert citation.formula.startswith("for all c: ")


@pytest.mark.parametrize("opener", [lambda d: d.section("A"), lambda d: d.example("A", {x: 1})])
def test_a_section_without_its_with_is_refused(opener):
    doc = Derivation()
    opener(doc)
    with pytest.raises(InputError, match="never entered; put `with` before it"):
        doc.assume("x > 0")


def test_a_derivation_that_is_overwritten_is_refused(tmp_path):
    file = tmp_path / "two.py"
    file.write_text(
        "from proofs import Derivation, prove\nprove('1 > 0')\n"
        "doc = Derivation()\ndoc.step('a', '1 < 0')\ndoc = Derivation()\ndoc.step('b', '0 < 1')\n"
    )
    with pytest.raises(InputError, match=r"two\.py:3: this Derivation would go unchecked"):
        check(file)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("Exists(Abs(X) <= B, B)", "could depend on the outcome"),
        ("Implies(c > 0, ForAll(Exists(X == B, B), y))", "could depend on the outcome"),
        ("Implies(X >= 0, Exists(X <= B, B))", "could depend on the outcome"),
        ("c > 0 or Exists(X <= B, B)", "could depend on the outcome"),
        ("not X >= 0 or Probability(X < 0) == 0", "one outcome, or of all"),
        ("Implies(X >= 0, Expectation(X) >= 0)", "one outcome, or of all"),
        ("Equivalent(Variance(X) == 0, X == c)", "one outcome, or of all"),
        ("Expectation((X - mu)**2, (X, Bernoulli(1/2, 0, 1))) == 0", "bind another letter"),
        ("Expectation(Y, (X, Bernoulli(1/2, 0, 1))) == 0", "bind another letter"),
    ],
)
def test_a_random_statement_with_two_meanings_is_refused(statement, cause):
    doc = Derivation(random=["X"])
    doc.define("mu", "Expectation(X)")
    doc.define("Y", "X - mu")
    with pytest.raises(InputError, match=cause):
        doc.step("a", statement)


def test_the_outcome_can_be_bound_where_it_is_meant():
    doc = Derivation(random=["X"])
    doc.step("sure", "Implies(ForAll(X <= 1, omega), Probability(X <= 1) == 1)")
    doc.step("pointwise", "ForAll(Implies(X > 1, Exists(0 < y < X, y)), omega)")
    assert set(verdicts(doc).values()) == {"proved"}


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("ForAll(lambda**2 >= lambda, (lambda, 0, 1))", "reals or integers"),
        ("Sup(mu*(1 - mu), (mu, 0, 1)) == 0", "reals or integers"),
        ("Max(nu*(1 - nu), (nu, 0, n)) == 0", "reals or integers"),
        ("ForAll(sin(t) >= 0, (t, 0, pi))", "reals or integers"),
        ("e\u02e3 >= 1 + x", r"write \*\* for a power"),
        ("x\u00b2 >= 0", r"write \*\* for a power"),
        ("n in \u2124", "declared integer"),
        ("ForAll(t**2 >= t, (t, 0, sqrt(4)))", "reals or integers"),
        ("ForAll(y <= 0, (y, Image(x*(1 - x), (x, 0, 1))))", "reals or integers"),
        ("Sum(Derivative(x**3, (x, k)), (k, 0, 3)) > 0", "an order or a point"),
        ("max({1, 2}) == 2", "takes numbers"),
        ("Min(n, 1,000) <= 0", "without commas"),
        ("x in (0, 1)", "is a pair"),
        ("π > 3", "write pi for the constant"),
        ("log2(8) == 3", r"write log\(x, 2\)"),
        ("arcsin(x) > 0", "write atan"),
        ("sign(x) <= 1", "write Indicator"),
        ("beta(1, 1) == 1", "function; write beta"),
        ("Limit(1/x, x, 0) == 0", "taken at infinity"),
        ("x**2 => 0", "write >= or <="),
        ("exp(x) > 0 for all x", "give conditions as hypotheses"),
        ("x > 0, y > 0", "join statements with `and`"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_remedy(claim, words):
    with pytest.raises(InputError, match=words):
        proofs.prove(claim)


@pytest.mark.parametrize(
    ("claim", "plain"),
    [
        ("Limit(1/n, n, oo) == 0", "Limit(1/n, (n, oo)) == 0"),
        ("2**Rational(1, 2) < Rational(3)", "2**(1/2) < 3"),
    ],
)
def test_text_takes_the_spellings_of_sympy(claim, plain):
    assert proofs.prove(claim).statement == proofs.prove(plain).statement == plain


def test_a_captured_float_is_rounded_to_the_digits_given():
    hundred = Float(100)
    assert proofs.prove(lambda: Approx(140, hundred, digits=3)).verdict == "refuted"


def test_a_range_without_a_value_asks_for_integers():
    assert "must be integers" in proofs.prove("Sum(k, (k, 1, n)) == n*(n + 1)/2").reason


def test_a_missing_last_piece_is_undefined():
    assert proofs.prove("Piecewise((1, x > 0)) == 1").verdict == "undefined"


def test_a_reversed_range_is_empty_in_sympy_too():
    assert proofs.prove("Sum(k, (k, 5, 2)) == 0").to_sympy().doit()


@pytest.mark.parametrize(
    ("cited", "assumed"), [("f(x) >= 0", "f(1) < 0"), ("f(0) == 0", "f(0) == 1")]
)
def test_hypotheses_against_a_citation_are_vacuous(cited, assumed):
    doc = citing(cited)
    doc.assume(assumed)
    doc.step("anything", "f(1) == 5")
    assert verdicts(doc)["hypotheses"] == "vacuous"


def test_an_erratum_is_held_to_a_later_citation():
    doc = citing()
    doc.erratum("no slip", written="f(0) >= 0", corrected="1 > 0")
    doc.cite("book", "f(x) >= 0", source="A Book")
    assert check(doc, timeout=1)["no slip"].verdict == "unknown"


@pytest.mark.parametrize(
    "text", ["a[1] <= 1", "ForAll(x**2 >= 1, x)", "Integral(t, (t, 0, 1)) == 1"]
)
def test_a_citation_without_function_symbols_is_tried(text):
    assert verdicts(citing(text)) == {"book 0": "refuted"}


leftover = y  # as a loop over symbols leaves its variable


def test_a_parameter_does_not_capture_the_symbol_that_its_name_last_held():
    with pytest.raises(InputError, match="leftover and y are one symbol"):
        Derivation().define(g, lambda leftover: leftover + y)


def test_integer_does_not_keep_a_fraction():
    assert proofs.prove(lambda: Integer(7) / 2 > 3)
    with pytest.raises(InputError, match="would drop a fraction"):
        proofs.prove(lambda: Integer(7 / 2) > 3)


def test_a_defined_letter_takes_no_declaration():
    doc, positive = Derivation(), Symbol("L", positive=True)
    doc.define("L", "x - 1")
    doc.step("sign", lambda: positive > 0)
    assert verdicts(doc) == {"sign": "refuted"}
    with pytest.raises(InputError, match="only a step can show"), doc.section("A", integers="L"):
        pass


@pytest.mark.parametrize(
    ("statement", "words"),
    [("Derivative(v, u) == 0", "u is defined by x"), ("ForAll(t**2 >= t, (t, 0, T))", "reals or")],
)
def test_a_definition_does_not_hide_a_misreading(statement, words):
    doc = Derivation()
    for letter, value in (("u", "2*x"), ("v", "x**2"), ("T", "1")):
        doc.define(letter, value)
    with pytest.raises(InputError, match=words):
        doc.step("a", statement)


def test_a_defined_letter_is_not_shown_under_a_binder_that_it_mentions(tmp_path):
    doc = Derivation()
    doc.define("A", "2*k")
    doc.define("g", "Lambda(u, Sum(u*j, (k, 1, 3)))")
    doc.step("s", "Sum(g(A), (j, 1, 2)) == 18*k")
    assert "(k1, 1, 3)" in proofs.check(doc, log=tmp_path)["s"].statement
    assert proofs.replay(tmp_path / "derivation.json").ok


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text)
    return path


FACTORY = "from proofs import Derivation\ndef make(): return Derivation()\nBOUND = {!r}\n"
USER = "from _common import make, BOUND\ndoc = make()\ndoc.step('bound', BOUND)\n"


def test_each_folder_has_its_own_helpers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for folder, bound in ((".", "1 > 0"), ("one", "x**2 >= 0"), ("two", "x**2 >= 1")):
        write(f"{folder}/_common.py", FACTORY.format(bound))
    report = check(write("one/a.py", USER), write("two/b.py", USER))
    assert [result.verdict for result in report] == ["proved", "refuted"]


def test_a_derivation_from_a_factory_is_neither_lost_nor_skipped(tmp_path, monkeypatch, python):
    monkeypatch.chdir(tmp_path)
    write("derivations/_common.py", FACTORY.format("x < 0"))
    with pytest.raises(InputError, match="would go unchecked"):
        check(write("derivations/test_power.py", USER + USER))
    write("derivations/test_power.py", USER)
    words = "-m", "pytest", "-q", "-p", "proofs.pytest_plugin"
    assert "1 failed" in python(*words, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").out


def test_a_log_does_not_replace_other_data(tmp_path):
    doc, data = Derivation(), write(tmp_path / "derivation.json", '{"my": "data"}')
    doc.step("a", "1 > 0")
    with pytest.raises(InputError, match="this is no log"):
        proofs.check(doc, log=tmp_path)
    assert data.read_text() == '{"my": "data"}'


def test_a_package_that_appears_ends_a_remembered_pass(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a.tex", r"\usepackage{extra}\begin{document}We have $x^2 \ge 0$.\end{document}")
    write("a.py", "import proofs\ndoc = proofs.Derivation('a.tex')\ndoc.step('s', 'x**2 >= 0')")
    assert proofs.check("a.py").ok and proofs.check("a.py").ok
    write("extra.sty", r"\renewcommand{\ge}{<}")
    assert not proofs.check("a.py").ok


def test_a_question_is_not_answered_for_another():
    result = proofs.prove("x*(2 - x) > 0", ["x > 0", "0 < x < 2"])
    assert result.without("x > 0").verdict == "refuted" and not result.at(x=5)
    with pytest.raises(InputError, match="one link"):
        result.replace("0 < x < 2", "0 < x < 3")
    doc = Derivation()
    doc.define("L", "3*d")
    doc.step("s", "Sum(L, (d, 1, 2)) <= 9")
    with pytest.raises(InputError, match="written out"):
        check(doc)["s"].replace(3, 100, inside="L")


@pytest.mark.parametrize(
    "statement", ["Cov(X, Y) == 0", "Spread(2*X) == 0", "Expectation(Cov(X, 1)*Y) == 0"]
)
def test_a_defined_mean_does_not_hold_a_random_argument_fixed(statement):
    doc = Derivation(random=["X", "Y"])
    doc.define("Cov", "Lambda((U, W), Expectation(U*W) - Expectation(U)*Expectation(W))")
    doc.define("Spread", "Lambda(X, Cov(X, X))")
    with pytest.raises(InputError, match="would be held fixed"):
        doc.step("s", statement)


def test_a_defined_mean_takes_numbers_and_a_plain_function_takes_random_ones():
    doc = Derivation(random=["X"])
    doc.define("chance", "Lambda(t, Probability(X > t))")
    doc.define("square", "Lambda(t, t**2)")
    doc.step("s", "chance(Probability(X > 0)) <= 1")
    doc.step("t", "square(X) >= 0")
    assert set(verdicts(doc).values()) == {"proved"}


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("Sum(x_i, (i, 1, 2))**2 == 2*Sum(x_i**2, (i, 1, 2))", r"write x\[i\]"),
        ("Limit(a_n, n, oo) == a_n", r"write a\[n\]"),
        ("ForAll(p_j > 0, j)", r"write p\[j\]"),
        ("Entropy(X, Y) >= Entropy(X)", "joint or conditional"),
    ],
)
def test_a_habit_of_paper_is_not_read_as_something_else(claim, words):
    with pytest.raises(InputError, match=words):
        proofs.prove(claim, random=["X", "Y"])


def test_a_loop_variable_that_is_bound_captures_no_other_name():
    t = y = Symbol("y")
    with pytest.raises(InputError, match="t and y are one symbol"):
        proofs.prove(lambda: Integral(t * y, (t, 0, 1)) == 1 / 3)
    assert proofs.prove(lambda: Derivative(y**2, t) == 2 * y)


def test_a_symbol_keeps_its_star():
    best = Symbol("x^*", positive=True)
    assert proofs.prove("$x^* > 0$", [lambda: best < 1])
    assert not proofs.prove("$x > 0$", [lambda: best < 1])


def test_what_sympy_would_lose_is_refused():
    b, printed = IndexedBase(Symbol("b"), positive=True), Float("0.50")
    with pytest.raises(InputError, match="state it as a hypothesis"):
        proofs.prove(lambda: b[1] > 0)
    with pytest.raises(InputError, match="digits="):
        proofs.prove(lambda: Approx(0.54, printed))


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_an_edit_to_a_helper_is_seen_at_once(tmp_path, monkeypatch, folder):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    helper, file = tmp_path / folder / "_common.py", tmp_path / "paper.py"
    helper.parent.mkdir(exist_ok=True)
    file.write_text(
        f"import sys, proofs\nsys.path.insert(0, {str(helper.parent)!r})\n"
        "from _common import CLAIM\ndoc = proofs.Derivation()\ndoc.step('s', CLAIM)\n"
    )
    for bound, holds in ((0, True), (1, False)):
        helper.write_text(f"CLAIM = 'x**2 >= {bound}'")
        os.utime(helper, (0, 0))
        assert proofs.check(file, log=None).ok is holds


def test_a_helper_that_the_caller_imported_is_read_again_and_put_back(tmp_path, monkeypatch):
    old = types.ModuleType("_common")
    old.__file__, old.CLAIM = str(tmp_path.resolve() / "_common.py"), "x**2 >= 0"
    monkeypatch.setitem(sys.modules, "_common", old)
    (tmp_path / "_common.py").write_text("CLAIM = 'x**2 >= 1'")
    code = "import proofs, _common\ndoc = proofs.Derivation()\ndoc.step('s', _common.CLAIM)\n"
    (tmp_path / "paper.py").write_text(code)
    assert not proofs.check(tmp_path / "paper.py", log=None).ok
    assert sys.modules["_common"] is old


def test_a_search_that_the_clock_ended_is_not_cached_as_a_pass(tmp_path, monkeypatch):
    cites, assumes = Derivation("a.md"), Derivation("b.md", functions=["f"])
    cites.cite("book", "exp(x) + exp(y) <= 2*exp((x + y)/2)", source="A Book")
    assumes.assume("f(1) > 0", "f(1) < 0")
    assumes.step("any", "0 < 1")
    late = Outcome(None, reason="neither proved nor refuted within 10 s")
    for doc in (cites, assumes):
        with monkeypatch.context() as patch:
            for method in ("refute", "satisfy"):
                patch.setattr(Prover, method, lambda *_: late)
            assert proofs.check(doc, log=tmp_path, documents=False).ok
        assert not proofs.check(doc, log=tmp_path, documents=False).ok
