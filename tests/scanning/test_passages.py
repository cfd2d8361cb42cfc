"""Wrong passages fail, and right ones never do."""

import json
from pathlib import Path

import pytest

from proofs.prover.task import Outcome
from proofs.scanning.skips import Skip

HERE = Path(__file__).parent
CASES = [
    json.loads(line)
    for name in ("errata.jsonl", "slips.jsonl", "blind.jsonl")
    for line in (HERE / name).read_text(encoding="utf-8").splitlines()
]
# Within rounding, true in one reading, too short to tell, or beyond the prover or the notation.
MISSED = {4, 36, 55, 68, 74, 101, 107, 114, 121, 122, 123, 131, 134, 135}
MISSED |= {"recurrence-base", "complex-step", "covariance-shortcut", "floor-sum-equality"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_an_erratum_fails_and_its_correction_does_not(case, steps):
    name = f"passage.{case['format']}"
    assert all(step.ok for step in steps(case["right"], name))
    if not f"-{case['id']}".endswith(tuple(f"-{name}" for name in MISSED)):
        found = not all(step.ok for step in steps(case["wrong"], name))
        assert found == (case["needs"] != "context-only")


@pytest.mark.parametrize("text", (HERE / "correct.txt").read_text(encoding="utf-8").splitlines())
def test_a_passage_that_only_looks_false_raises_no_alarm(text, steps):
    assert all(step.ok for step in steps(text.replace("\\n$$", "\n$$")))


def test_a_wrong_number_gets_its_right_value(steps):
    (step,) = steps(r"So $\frac{2119\times 1458}{3902} = 731.6$.")
    assert (step.verdict, step.right_value) == ("refuted", "791.8")
    assert steps(r"So $3/8 = 35.5\%$.")[0].right_value == "37.5%"


def test_a_witness_satisfies_the_hypotheses_and_fails_the_step(steps):
    from fractions import Fraction

    (step,) = steps("For $x > 7$ the area is $(x+1)^2 = x^2 - 2x + 1$.")
    assert step.hypotheses == ("x > 7",) and Fraction(step.counterexample["x"]) > 7
    assert step.nearby == "(x + 1)**2 == x**2 + 2*x + 1"


def test_nothing_is_refuted_without_the_kernel(steps, monkeypatch):
    monkeypatch.setattr("proofs.prover.driver._Attempt.run", lambda *_: Outcome(None))
    found = steps("So $2 + 2 = 5$, and the area is $(x+1)^2 = x^2 - 2x + 1$. Also $2 + 2 = 4$.")
    assert [step.skip for step in found] == [Skip.UNCONFIRMED, Skip.UNCONFIRMED, Skip.UNPROVED]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (r"So $21/144 = 0.15$.", Skip.ROUNDED),
        (r"So $\sqrt{x^2} = x$.", Skip.CONDITIONAL),  # no hypothesis is made up
        (r"For $x > 0$ we get $\sqrt{x^2} = x$.", "proved"),
        (r"So $(x - y)^\top (x - y) = x^\top x - 2 x^\top y + y^\top y$.", Skip.MATRICES),
        (r"Let $A$ and $B$ be matrices. Then $AB + A = A + BA$.", Skip.MATRICES),
        (r"So $f(n) + n = O(n^2)$.", Skip.ASYMPTOTIC),
        (r"So $\foo{x} + 1 = 2$.", Skip.UNREAD),
        (r"So $E[X] = np$.", Skip.STATED),
        (r"So $2P(A) - P(A) = P(A)$.", "proved"),
        (r"So $1 + x + x^2 + \dots + x^n = \sum_{k=0}^n x^k$.", "proved"),
        (r"So $1 + 2 + 4 + \dots + n = 2n - 1$.", Skip.DOTS),
        (r"We have $E[X] = np$. So $2E[X] - np = np$.", "proved"),
        (r"We have $3a + b = 2c$. So $6a = 4c - 2b$.", "proved"),
        (r"We have $3a + b = 2c$. So $6a = 4c + 2b$.", Skip.CONTEXT),
        ("**Theorem.** $E[X] = np$.\n\n**Proof.** So $2E[X] - np = np$.", Skip.CONTEXT),
        (r"So $\log 8 = 3$.", "proved"),
        (r"All logarithms are natural. So $\log 8 = 3$.", Skip.ROUNDED),
        (r"All logarithms are natural. So $\log 64 = 6$.", "refuted"),
        (r"So $\ln 64 = 6$.", "refuted"),
        (r"So $P(A \cup B) \le P(A) + P(B)$.", "proved"),
        (r"So $P(A^c) = 1 - P(A)$.", "proved"),
        (r"So $P(A \cup B) = P(A) + P(B)$.", Skip.STATED),  # they may be disjoint
        (r"So $P(\bar A \cap \bar B) = 1 - P(A) - P(B) - P(A \cap B)$.", "refuted"),
        (r"The slope is $\frac{d}{dx}(a x^2 + b) = 2x$.", "refuted"),
        (r"This means that $(n+1)^2 - n^2 = 2n - 1$.", "refuted"),
        (r"Since $0 \le x \le 1$, we have $x^2 \ge x$.", "refuted"),
        (r"Now $x^2 \ge 0$ for $x \ge 0$, and $\ln(1+x) \ge x$ for $x \ge 0$.", "refuted"),
        (r"Now $x^2 \ge x$ for $x \ge 1$, and $x^2 \ge x$ for $0 \le x \le 1$.", "refuted"),
        (r"For all $x \in \mathbb{R}$, $1 + x \ge e^x$.", "refuted"),
        (r"Let $0 < \pi < 1$. Then $\pi(1 - \pi) \le 1/4$.", "proved"),
        (r"Let $0 < \pi < 1$. Then $\pi - \pi^2 \le 1/100$.", Skip.CONDITIONAL),
        (r"The false positive rate is $5/100 = 0.5$.", "refuted"),
        ("# Mistake bounds\n\nThe mean is $12/4 = 4$.", "refuted"),
        (r"The risk is $r = \frac{0.01}{0.01 + 0.05} = \frac{1}{5}$.", "refuted"),
        (r"So $\sqrt[3]{8} = 3$.", "refuted"),
        (r"So $2/3 \le 0.66$.", "refuted"),
        (r"So $1/3 \le 0.33$.", Skip.ROUNDED),
        (r"So $\frac{d^2}{dx^2} \ln(1+e^x) = \frac{e^x}{1+e^x}$.", "refuted"),
    ],
)
def test_the_outcome_of_a_last_step(text, outcome, steps):
    step = steps(text)[-1]
    assert (step.skip or step.verdict) == outcome


def test_an_equation_elsewhere_between_the_same_letters_silences_an_alarm(steps):
    step = "The total is $T = (a + b)^2 = a^2 - 2ab + b^2$."
    assert not steps(step)[-1].ok
    assert steps(f"Here $ab = 0$.\n\n# Later\n\n{step}")[-1].skip is Skip.CONTEXT


def test_a_step_is_proved_where_no_sample_meets_its_hypotheses(steps):
    narrow = "Let $0 < x < y$ and $y < 1.00001 x$. Then $x^2 y < x y^2$."
    assert steps(narrow)[-1].verdict == "proved"
    assert steps(narrow.replace("1.00001", "0.5"))[-1].verdict == "skipped"  # no point at all


@pytest.mark.parametrize(
    "text",
    [
        r"The share is $3/4$, or $3 \cdot 25 = 85$ in a hundred.",
        r"The slope is $\frac{\partial}{\partial w_i} w_i^3 = 2 w_i^2$.",
        r"The sum is $s = \sin nx \cos x - \cos nx \sin x = \sin(n + 1)x$.",
        r"The slope is $\frac{d}{dx}(e x^2) = 3 e x$.",
        r"For any matrices $A$ and $B$ we get $C = (A B^{-1})^T B^T = A^T B^T$.",
    ],
)
def test_a_mistake_beside_an_excused_kind_still_fails(text, steps):
    assert not all(step.ok for step in steps(text))
