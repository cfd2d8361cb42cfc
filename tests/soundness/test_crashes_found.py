"""Generated claims on which the prover once raised an exception."""

import pytest

import proofs


@pytest.mark.parametrize(
    ("claim", "given", "integers", "verdict"),
    [
        ("1 < 0", ["0 > (n - 29)*(n - 30)"], ["n"], "vacuous"),
        ("1 < 0", ["x**2 + 20*x + 100 < 0"], [], "vacuous"),
        ("x == 3", ["x**2 - 6*x + 9 <= 0"], [], "proved"),
        ("Sum(k, (k, {x, 1})) == x + 1", ["x > 1"], [], "proved"),
    ],
)
def test_a_claim_that_crashed_is_decided(claim, given, integers, verdict):
    assert proofs.prove(claim, given, integers).verdict == verdict
