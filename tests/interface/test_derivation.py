"""Writing a derivation: scopes, chains, reasons, errata and citations."""

import pytest
from sympy import Function, Symbol, log, sqrt, symbols

import proofs
from proofs import Approx, Derivation, Derivative, ForAll, InputError, Step
from proofs.library.theorem import Theorem
from proofs.notation.printer import show

x, y, n, L, eps = symbols("x y n L varepsilon")
f, g = symbols("f g", cls=Function)


def check(doc, **options):
    return proofs.check(doc, log=None, **options)


def verdicts(doc):
    return {r.step: r.verdict for r in check(doc) if r.verdict != "given"}


def hypotheses(doc, name):
    return [show(h) for h in doc.outline.claim(doc.outline.groups[name][0]).hypotheses]


def test_each_link_is_checked_with_its_own_relation():
    doc = Derivation()
    doc.assume(lambda: x > 0)
    doc.step("chain", lambda: x <= x + 1
                              == x + 2
                              < x + 3)  # fmt: skip
    report = check(doc)
    assert [r.verdict for r in report.links("chain")] == ["proved", "refuted", "proved"]
    assert report["chain"] is report["chain.2"] and not report.ok and not report
    assert report["chain.2"].line == report["chain.1"].line + 1
    with pytest.raises(KeyError, match="did you mean chain"):
        report["chian"]


def test_sections_scope_hypotheses_and_definitions():
    doc = Derivation()
    doc.define(L, lambda: x + 1)
    with doc.section("positive", integers=[n]):
        doc.assume(lambda: x > 0)
        with doc.section("reused"):
            doc.define(L, lambda: -x)
            doc.step("inner", lambda: L < 0)
        doc.step("middle", lambda: L > 1)
    doc.step("outer", lambda: L > 1)
    assert hypotheses(doc, "inner") == ["IsInteger(n)", "x > 0"] and hypotheses(doc, "outer") == []
    assert verdicts(doc) == {"inner": "proved", "middle": "proved", "outer": "refuted"}


@pytest.mark.parametrize(
    "values",
    [
        {n: 10, eps: "0.1"},
        lambda: {n: 10, eps: 0.1},
        lambda: (n == 10, eps == 0.1),
        lambda: n == 10 and eps == 0.1,
        ["n == 10", "varepsilon == 0.1"],
    ],
)
def test_an_example_assumes_its_values(values):
    doc = Derivation()
    with doc.example("numbers", values):
        doc.step("value", lambda: n / eps == 100)
    assert hypotheses(doc, "value") == ["n == 10", "varepsilon == 0.1"]


def test_rounding_holds_to_half_a_unit_of_the_last_digit():
    doc = Derivation()
    doc.step("right", lambda: Approx(log(160), 5.07517382))
    doc.step("last digit", lambda: Approx(log(160), 5.07517381))
    doc.step("trailing zero", lambda: Approx(log(2), 0.690))
    doc.step("tie", lambda: Approx(0.25, 0.3))
    doc.step("all digits", lambda: Approx(2441.2, 2440))
    doc.step("three digits", lambda: Approx(2441.2, 2440, digits=3))
    assert [name for name, verdict in verdicts(doc).items() if verdict == "proved"] == [
        "right", "tie", "three digits",
    ]  # fmt: skip


def test_a_defined_function_has_a_derivative():
    doc = Derivation()
    doc.assume(lambda: n > 0)
    doc.define(g, lambda n: n * x - log(n))
    doc.step("slope", lambda: Derivative(g(n), n) == x - 1 / n)
    assert verdicts(doc) == {"slope": "proved"}


def test_what_uses_a_definition_must_be_defined():
    doc = Derivation()
    doc.define(L, lambda: log(x))
    doc.step("uses it", lambda: L == L)
    doc.step("does not", lambda: x == x)
    assert verdicts(doc) == {"uses it": "undefined", "does not": "proved"}


def test_a_definition_hides_a_declaration_and_does_not_inherit_it():
    doc = Derivation(integers=[n])
    with doc.section("half"):
        doc.define(n, lambda: x / 2)
        doc.step("whole", "IsInteger(n)")
    assert verdicts(doc) == {"whole": "refuted"}


def test_contradictory_hypotheses_fail_even_without_a_step_under_them():
    doc = Derivation()
    doc.step("fine", lambda: x**2 >= 0)
    with doc.section("empty"):
        doc.assume(lambda: 1 < x < 0)
    assert verdicts(doc) == {"fine": "proved", "hypotheses of empty": "vacuous"}


def test_a_derivation_passes_only_with_a_point_for_its_hypotheses(monkeypatch):
    from proofs.prover.driver import Prover
    from proofs.prover.task import Outcome

    monkeypatch.setattr(Prover, "satisfy", lambda *_: Outcome(None))
    doc = Derivation()
    doc.assume(lambda: x > 0)
    doc.step("fine", lambda: x >= 0)
    report = check(doc)
    assert not report.ok and report["hypotheses"].verdict == "unknown"
    assert "point=" in report["hypotheses"].reason


def test_the_author_may_give_the_point():
    doc = Derivation()
    doc.assume(lambda: x**2 == 2, point={x: lambda: -sqrt(2)})
    doc.step("square", lambda: x**4 == 4)
    (run,) = check(doc).runs
    assert run.ok and run.consistency[0].point == {"x": "-sqrt(2)"}


def test_hypotheses_without_a_finite_model_are_listed():
    doc = Derivation(functions=["f"])
    doc.assume("x > 0", "ForAll(f(y + 1) > f(y)**2 + exp(f(y)) + sin(y), y)")
    doc.step("plain", "x >= 0")
    (run,) = check(doc).runs
    assert run.ok and [item.name for item in run.not_shown_consistent] == ["hypothesis 2"]


def test_the_prover_gets_every_earlier_step_or_only_the_named_ones(searches):
    doc = Derivation()
    doc.assume(lambda: x > 0)
    doc.assume(lambda: y > x, name="order")
    doc.assume(lambda: y < 2 * x)
    with doc.section("closed"):
        doc.step("first", lambda: x + 1 > 0)
    doc.step("false", lambda: x > 1)
    doc.step("all", lambda: x + 2 > 0)
    doc.step("named", lambda: y + 1 > 0, using=["first", "order"])
    check(doc)
    every, named = [help for method, _, help in searches if method == "decide"][2:]
    assert [show(e.claim.statement) for e in every.earlier] == ["x + 1 > 0"]
    assert every.hypotheses is None
    assert [show(e.claim.statement) for e in named.earlier] == ["x + 1 > 0"]
    assert [show(h) for h in named.hypotheses] == ["x > 0", "y > x"]


def test_a_step_that_does_not_follow_from_its_reasons_is_unknown():
    doc = Derivation()
    doc.assume(lambda: x > 0, name="positive")
    doc.assume(lambda: y > x)
    doc.step("false", lambda: x > 1)
    doc.step("on a failure", lambda: x >= 0, using=["false"])
    doc.step("too few", lambda: y > 0, using=["positive"])
    report = check(doc, timeout=1)
    assert [report[name].verdict for name in ("on a failure", "too few")] == ["unknown"] * 2
    assert "rests on false" in report["on a failure"].reason
    assert "not shown to follow from positive" in report["too few"].reason


def test_by_is_read_and_never_run():
    Bound = Theorem("Bound", "0 < c |- Phi(c) <= c")
    doc = Derivation()
    doc.step("tangent", lambda: eps < eps + 1 < eps + 2)
    doc.step("a", lambda: x < 1, by=lambda: [Step("tangent", eps=x / x), Bound(Phi=lambda s: f(s))])
    doc.step("b", lambda: x < 1, by=Bound)
    hints = [hint for item in doc.outline.items for hint in item.hints]
    assert [getattr(hint.theorem, "name", hint.theorem) for hint in hints] == [
        "tangent.1", "tangent.2", "Bound", "Bound",
    ]  # fmt: skip
    assert [{name: show(value) for name, value in hint.values.items()} for hint in hints[1:]] == [
        {"varepsilon": "x/x"}, {"Phi": "Lambda(s, f(s))"}, {},
    ]  # fmt: skip
    with pytest.raises(InputError, match="no parameter nonsense; it has Phi, c"):
        doc.step("c", lambda: x < 1, by=lambda: Bound(nonsense=1))


def test_an_erratum_needs_a_refuted_form_and_a_proved_one():
    doc = Derivation()
    doc.assume(lambda: x >= 0)
    doc.erratum("real", written=lambda: x > 0, corrected=lambda: x + 1 > 0, note="a slip")
    doc.erratum("no value", written=lambda: x / x == 1, corrected=lambda: x == x)
    doc.step("after", lambda: x + 2 > 0, using=["real"])
    report = check(doc)
    assert report.ok and report["real"].verdict == report["no value"].verdict == "erratum"
    assert report["real"].counterexample == {"x": "0"}
    doc.erratum("no mistake", written=lambda: x + 3 > 0, corrected=lambda: x + 4 > 0)
    doc.erratum("no mending", written=lambda: x > 1, corrected=lambda: x > 0)
    report = check(doc, timeout=1)
    assert (report["no mistake"].verdict, report["no mending"].verdict) == ("unknown", "refuted")


def test_a_citation_is_listed_by_whatever_rests_on_it():
    doc = Derivation()
    doc.assume(lambda: x > 0)
    doc.cite("bound", lambda: f(x) <= x, source="A Book, Theorem 1")
    doc.step("uses it", lambda: f(x) < 2 * x)
    doc.step("does not", lambda: x < 2 * x)
    report = check(doc)
    assert report.ok and report["bound"].verdict == "cited"
    assert (report["uses it"].rests_on, report["does not"].rests_on) == (["bound"], [])
    assert "assumed: bound (A Book, Theorem 1)" in repr(report)


def test_a_false_citation_is_refuted():
    doc = Derivation()
    doc.cite("wrong", lambda: x**2 > x, source="nowhere")
    assert verdicts(doc) == {"wrong": "refuted"}


def test_definitions_that_nest_past_the_limit_leave_a_step_unknown():
    doc = Derivation()
    for k in range(1, 120):
        doc.define(f"a{k}", f"exp(1 + a{k - 1})")
    doc.assume("a119 > 0")
    doc.step("deep", "a119 > 0")
    doc.cite("cited", "a119 > 1", source="A Book")
    assert {(r.verdict, r.reason) for r in check(doc) if not r.item.given} == {
        ("unknown", "a term is nested more than 200 deep")
    }


def twice(doc):
    doc.step("a", lambda: 0 < x < 1)
    doc.step("a", lambda: x > 0)


def defined_twice(doc):
    doc.define(L, lambda: x)
    doc.define(L, lambda: y)


def defined_late(doc):
    doc.assume(lambda: L > 0)
    doc.define(L, lambda: x)


def closed_hypothesis(doc):
    with doc.section("inner"):
        doc.assume(lambda: x > 0, name="h")
    doc.step("a", lambda: x > 0, using=["h"])


def random_late(doc):
    doc.assume(lambda: x > 0)
    with doc.section("inner", random=[x]):
        pass


def misspelt_reason(doc):
    doc.step("sandwich", lambda: ForAll(x == x, x))
    doc.step("b", lambda: x > 0, using=["sandwhich"])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (twice, "used twice"),
        (defined_twice, "defined twice"),
        (defined_late, "already used in hypothesis 1"),
        (closed_hypothesis, "not in force"),
        (random_late, "cannot become random"),
        (misspelt_reason, "did you mean sandwich?"),
        (lambda doc: doc.define(L, lambda: L + 1), "mentions L itself"),
        (lambda doc: doc.define(L, lambda n: n), "must be a sympy Function"),
        (lambda doc: doc.step(x > 0, "name"), "relation"),
        (lambda doc: doc.step(None, "x > 0"), "must be given as text"),
        (lambda doc: doc.cite("a", "x > 0", source=""), "source"),
        (lambda doc: doc.example("a", {x: 0.1}).__enter__(), "not an exact number"),
        (lambda doc: doc.step("a", "x > 0", by=3), "by= takes"),
        (lambda doc: Derivation(integers=[Symbol("x") + 1]), "a sympy Symbol"),
    ],
)
def test_a_mistake_in_writing_names_its_place(mistake, message):
    with pytest.raises(InputError) as caught:
        mistake(Derivation())
    assert message in str(caught.value)
    assert caught.value.file == __file__ and caught.value.line
