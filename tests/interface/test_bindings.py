"""Every formula is still there, but the theorem has changed."""

from pathlib import Path

import pytest

import proofs

PAPER = r"""
\section{Bounds}
\begin{lemma} Let $n \ge 1$. Then $R(n) \le C/n$. \end{lemma}
\begin{lemma} Let $n \ge 1$. Then $\sqrt{n} \le n$. \end{lemma}
\begin{lemma} Let $0 \le x \le 1$. Then $x^2 \le x$. \end{lemma}
\begin{lemma} Let $x \ge 2$. Then $2x \le x^2$. \end{lemma}
\section{Tail}
Suppose that $t \ge 3$. Then $t^2 \ge 4$.
\section{Cases}
If $u \ge 2$, then $2u \le u^2$.
For $s = 2$ we get $s^3 = 8$. For $s = 3$ we get $s^3 = 27$.
"""
DERIVATION = """
from proofs import Derivation

doc = Derivation("paper.tex")
with doc.section("Bounds"):
    for name, given, claim in [
        ("root", "n >= 1", "sqrt(n) <= n"),
        ("small", "0 <= x <= 1", "x**2 <= x"),
        ("large", "x >= 2", "2*x <= x**2"),
    ]:
        with doc.section(name):
            doc.assume(given)
            doc.step(name, claim)
with doc.section("Tail"):
    doc.assume("t >= 3")
    doc.step("tail", "t**2 >= 4")
doc.step("case", "Implies(u >= 2, 2*u <= u**2)")
doc.step("two", "Implies(s == 2, s**3 == 8)")
doc.step("three", "Implies(s == 3, s**3 == 27)")
"""


@pytest.fixture
def edited(project):
    Path("paper.py").write_text(DERIVATION)
    Path("paper.tex").write_text(PAPER)
    assert proofs.accept("paper.py").ok

    def edit(*pairs):
        text = PAPER
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        Path("paper.tex").write_text(text)
        return [result.line for result in proofs.check("paper.py") if not result.ok]

    return edit


@pytest.mark.parametrize(
    ("pairs", "line"),
    [
        ((r"x \ge 2", r"0 \le x \le 1", r"0 \le x \le 1", r"x \ge 2"), 5),
        (("= 27", "= 8", "= 8", "= 27"), 11),
        ((r"t \ge 3$. Then $t^2 \ge 4", r"t^2 \ge 4$. Then $t \ge 3"), 8),
        ((r"u \ge 2$, then $2u \le u^2", r"2u \le u^2$, then $u \ge 2"), 10),
        ((r"If $u \ge 2$, then", r"$u \ge 2$ if and only if"), 10),
        ((r"Let $n \ge 1$. Then $\sqrt", r"We have $\sqrt"), 4),
        ((r"Let $n \ge 1$. Then $\sqrt", r"Let $n \ge 0$. Then $\sqrt"), 4),
        (("Suppose that", "Suppose it is false that"), 8),
        (("Suppose that", "We no longer suppose that"), 8),
        ((r"$t \ge 3$.", r"$t \ge 3$ fails."), 8),
        ((r"Suppose that $t \ge 3$.", r"\sout{Suppose that $t \ge 3$.}"), 8),
        ((r"$0 \le x \le 1$", r"$0 \le x$ or $x \le 1$"), 5),
    ],
)
def test_it_fails_at_its_line_and_cannot_be_accepted(edited, pairs, line):
    assert line in edited(*pairs)
    assert not proofs.accept("paper.py").ok


@pytest.mark.parametrize(
    "pairs",
    [
        (r"If $u \ge 2$, then $2u \le u^2$", r"We have $2u \le u^2$ whenever $u \ge 2$"),
        (r"Let $x \ge 2$. Then $2x \le x^2$", r"We have $2x \le x^2$ for $x \ge 2$"),
        (r"\section{Bounds}", r"\section{Bounds} \begin{lemma} Means exist. \end{lemma}"),
        (r"If $u \ge 2$, then", r"We have $u \ge 2$ only if"),
        ("For $s = 2$ we", "Let $s = 2$. We", "For $s = 3$ we get", "But $s = 3$ gives"),
        ("For $s = 2$ we", "Let $s = 2$. We", "For $s = 3$ we", "See when $s = 3$. We"),
        ("8$. For $s = 3$", "8$, and for $s = 3$"),
        ("For $s = 2$ we get $s^3 = 8$. ", "", "27$.", "27$. For $s = 2$ we get $s^3 = 8$."),
    ],
)
def test_a_rewording_or_a_move_passes(edited, pairs):
    assert edited(*pairs) == []


def test_a_hypothesis_that_another_theorem_loses_is_only_a_change_to_the_lock(edited):
    assert edited(r"Let $n \ge 1$. Then $R", "We have $R")
    assert proofs.accept("paper.py").ok


def test_a_conflict_in_the_lock_is_named(edited):
    lock = Path("paper.tex.lock")
    lock.write_text(lock.read_text().replace("[Tail]", "<<<<<<< HEAD\n[Tail]"))
    with pytest.raises(proofs.InputError, match="a merge left a conflict"):
        edited()
