"""Generated claims on which the prover once raised an exception."""

import sys
from functools import partial
from operator import call

import pytest

import proofs
from proofs.kernel.terms import var
from proofs.prover.core.context import Context
from proofs.prover.core.search import OutOfTime, Search
from proofs.prover.guesses import oracle
from proofs.prover.lemmas import ENGINE


@pytest.mark.parametrize(
    ("claim", "given", "integers", "verdict"),
    [
        ("1 < 0", ["0 > (n - 29)*(n - 30)"], ["n"], "vacuous"),
        ("1 < 0", ["x**2 + 20*x + 100 < 0"], [], "vacuous"),
        ("x == 3", ["x**2 - 6*x + 9 <= 0"], [], "proved"),
        ("Exists(exp(t - (t + 1)*2) < y, t)", ["y > 0"], [], "proved"),
        ("Sum(k, (k, {x, 1})) == x + 1", ["x > 1"], [], "proved"),
    ],
)
def test_a_claim_that_crashed_is_decided(claim, given, integers, verdict):
    assert proofs.prove(claim, given, integers).verdict == verdict


def test_time_that_runs_out_while_sympy_frees_a_generator_is_not_lost(monkeypatch):
    search = Search(ENGINE)
    search.deadline = 0
    suspended = (k for k in range(2))
    next(suspended)
    monkeypatch.setattr(oracle, "CALLS_PER_TICK", 1)
    lost, words = [], oracle.Translation(Context(search), var("x"))
    monkeypatch.setattr(sys, "unraisablehook", lost.append)
    holder = [suspended]
    del suspended
    with pytest.raises(OutOfTime):
        words.ask(partial(list, map(call, [holder.clear, lambda: None])))
    assert lost == []
