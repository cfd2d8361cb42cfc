"""A seeded part of each long run, and the faults that each must notice."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations, islice

import pytest

import proofs
from benchmarks.soundness import certificates, claims, kernel, statements, truth
from benchmarks.soundness.cases import cases
from proofs.kernel import rules
from proofs.kernel.meaning import core
from proofs.kernel.syntax import read
from tests.kernel import oracle


def test_generated_claims_get_no_wrong_verdict():
    tally = claims.run(200, seed=1)
    assert tally.faults == []
    assert min(tally.total[column] for column in tally.columns if column != "unknown") >= 3


def test_a_wrong_verdict_is_noticed(monkeypatch):
    proved = proofs.prove("0 < 1")
    monkeypatch.setattr(proofs, "prove", lambda *_: proved)
    untrue = [case for case in islice(cases(1), 40) if case.truth in ("false", "undefined")]
    assert len(claims.run(40, seed=1).faults) == len(untrue) > 10


def test_a_wrong_label_is_noticed_by_z3_and_by_evaluation(monkeypatch):
    false = next(c for c in cases(1) if c.family == "quadratic" and c.truth == "false")
    monkeypatch.setattr(claims, "cases", lambda _: [replace(false, truth="true")])
    faults = " ".join(claims.run(1, seed=1).faults)
    assert "Z3 has it refuted" in faults and "labelled true, but not so" in faults


def test_random_statements_crash_nothing():
    tally = statements.run(60, seed=1)
    assert tally.faults == []
    assert min(tally.total[verdict] for verdict in ("proved", "refuted", "undefined")) >= 3


def test_a_statement_that_is_proved_with_its_negation_is_noticed(monkeypatch):
    proved, prove = proofs.prove("0 < 1"), proofs.prove

    def careless(claim, *rest, **options):
        return prove(claim, *rest, **options) if claim == "1 < 0" else proved

    monkeypatch.setattr(proofs, "prove", careless)
    assert "so is its negation" in " ".join(statements.run(5, seed=1).faults)


@pytest.mark.parametrize("part", [claims, statements])
def test_a_fault_in_the_search_is_noticed_and_costs_only_its_step(monkeypatch, part):
    monkeypatch.setattr("proofs.prover.driver._Attempt.decide", lambda _: [][0])
    result = proofs.prove("x**2 >= 0")
    assert result.verdict == "unknown" and "IndexError" in result.reason
    assert len(part.run(3, seed=1).faults) == 3


def test_mutated_certificates_are_rejected_or_true():
    tally = certificates.run(1000, seed=1)
    assert tally.faults == []
    assert tally.total["rejected"] > 500 and tally.total["true"] > 50


def accept(*_):
    pass


@pytest.mark.parametrize("rule", ["combine", "evaluate"])
def test_a_rule_that_checks_nothing_is_noticed(monkeypatch, rule):
    monkeypatch.setitem(rules.RULES, rule, accept)
    faults = " ".join(certificates.run(400, seed=1).faults)
    assert f"step: {rule}, is accepted but false" in faults


def test_a_log_whose_verdicts_are_not_checked_is_noticed(monkeypatch):
    monkeypatch.setattr("proofs.citations.confirm", lambda *_: frozenset())
    faults = " ".join(certificates.run(700, seed=1).faults)
    assert "log of a claim, is accepted but false" in faults


def test_a_kernel_mutant_survives_only_without_the_test_that_kills_it():
    script = """if True:
        from benchmarks.soundness.kernel import KERNEL, TESTS, mutants, survivors
        wanted = "a point must be made of closed terms", "a divisor is not shown to be nonzero"
        chosen = [m for m in mutants(KERNEL) if any(reason in m.name for reason in wanted)]
        alive = list(survivors(chosen, [TESTS / "test_verdicts.py"]))
        print("", len(chosen), *[m.path.name for m in alive])
    """
    command = [sys.executable, "-c", script]
    ran = subprocess.run(command, cwd=kernel.ROOT, capture_output=True, text=True, check=True)
    assert ran.stdout.split()[-2:] == ["2", "rules.py"]


def test_the_oracle_tells_small_sets_apart():
    sets = [frozenset(map(oracle.key, c)) for n in range(4) for c in combinations(range(-3, 6), n)]
    assert not any(oracle.equal(a, b) for a, b in combinations(sets, 2))


@pytest.mark.parametrize(("bound", "has_model"), [("1/1000", False), ("-1", True)])
def test_a_quantifier_reaches_large_numbers_before_a_step_is_called_false(bound, has_model):
    none_is_small = read(f"ForAll(1/(1 + n*n) > {bound}, n)")
    found = truth.of_inference([core(none_is_small)], read("1 < 0"))
    assert found is (False if has_model else None)


def test_a_quantifier_reaches_the_outcomes_of_a_law():
    everywhere = core(read("ForAll(s[1] < 0, s)"))
    mean = core(read("Expectation(s[1], (s, IID(Uniform({1, 2}), 2))) < 0"))
    assert truth.of_inference([everywhere], mean) is None
