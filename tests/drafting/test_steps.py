"""What a draft proves, what it assumes, and what it says of the rest."""

import pytest

import proofs

LEMMA = r"""
# Sample size

Let $0 < \epsilon \le 1$ and $d \ge 1$. Set $L = \log(4e/\epsilon)$ and $N = 8dL/\epsilon$. Then
$$N \ge 8dL > 2d.$$
Define $g(t) = t\epsilon - d\log t$. For $t \ge N$, we have $g'(t) = \epsilon - d/t > 0$.

# Example

Take $x = 0.25$ and $y = 3$. Then $4xy + 1 = 4$, and $\log(1/0.25) \approx 1.3860 + 0.0003$.
Also $1/3 + 1/6 = 1/2$ and $\sqrt{2} \approx 1.410 + 0.004 \approx 1.4140$.
"""


def test_a_draft_passes_is_accepted_and_gates_its_document(draft):
    drafted = draft(LEMMA)
    assert drafted.code == 0 and drafted.check().ok
    assert len(drafted.statements("proved")) == 9
    for line in (
        'with doc.section("Sample size"):',
        "doc.assume(lambda: 0 < eps <= 1, lambda: d >= 1)",
        "doc.define(L, lambda: log(4 * E / eps))",
        "doc.define(g, lambda t: t * eps - d * log(t))",
        "lambda: N >= 8 * d * L > 2 * d)",
        'with doc.example("Example", {x: "0.25", y: 3}):',
    ):
        assert line in drafted.text
    original = drafted.document.read_text()
    for old, new in [("8dL > 2d", "8dL > 3d"), ("4e/", "5e/"), ("d/t", "2d/t"), ("y = 3", "y = 4")]:
        drafted.edit(old, new)
        assert not drafted.check().ok, new
        drafted.document.write_text(original)
    assert proofs.accept(drafted.file, log=None).ok
    drafted.edit("8dL > 2d", r"8 L d > d \cdot 2")
    assert drafted.check().ok


def test_a_missing_hypothesis_is_proposed_and_not_assumed(draft):
    drafted = draft(
        r"We have $1 + 1 = 2$. Now $\frac{2n}{n^2} = \frac{2}{n}$ and $\log x \le x - 1$."
    )
    assert drafted.statements("given") == [] and drafted.statements("proved") == ["1 + 1 == 2"]
    assert "follows given x > 0, which the text does not say" in drafted.comments
    drafted.uncomment()
    report = drafted.check()
    assert report.ok and len(drafted.statements("proved")) == 3
    assert len(report.runs[0].coverage.unstated) == 2


def test_a_proposal_does_not_stand_in_for_the_texts_own_hypothesis(draft):
    drafted = draft(r"We have $\log x < x$. Now let $x > 0$. Then $\log x \le x - 1$.")
    assert drafted.check().ok and drafted.statements("proved") == ["log(x) <= x - 1"]


def test_a_step_that_rests_on_an_unproved_formula_stays_a_comment(draft):
    drafted = draft(r"First $2 \cdot 3 = 6$. By convexity $f(a) \le f(b) - 1$. So $f(a) < f(b)$.")
    assert drafted.statements("given") == [] and len(drafted.statements("proved")) == 1
    assert "needs facts about f" in drafted.comments
    assert "follows from line 1 (not proved)" in drafted.comments


def test_a_stated_reason_is_assumed_only_if_the_kernel_cannot_interpret_it(draft):
    drafted = draft(r"Then $f(a) + 1 \le f(b) + 2$ because $f(a) \le f(b)$.")
    assert drafted.statements("given") == ["f(a) <= f(b)"]
    assert "It is assumed here, and not proved" in drafted.comments
    drafted = draft(r"So $1 + 1 = 2$. Then $a^2 + 1 \le b^2 + 2$ because $a^2 \le b^2$.")
    assert drafted.statements("given") == []


@pytest.mark.parametrize(
    "later",
    [
        r"For every real $x$ we have $\sqrt{x^2} + 1 = x + 1$.",
        r"Otherwise $\sqrt{x^2} + 1 = x + 1$.",
        "\n\n# Another\n\n" r"We have $\sqrt{x^2} + 1 = x + 1$.",
    ],
)
def test_a_condition_does_not_outlast_its_place(draft, later):
    drafted = draft("# One\n\n" r"If $x > 0$, then $|x| + 2 = x + 2$. " + later)
    assert drafted.statements("proved") == ["Implies(x > 0, Abs(x) + 2 == x + 2)"]
    assert "refuted" in drafted.out.lower() and "refuted" in drafted.comments.lower()


def test_a_condition_of_the_last_sentence_is_kept_with_a_note(draft):
    drafted = draft(r"For $x > 0$ we have $\log x < x$. Indeed, $\log x \le x - 1$.")
    assert drafted.check().ok and len(drafted.statements("proved")) == 2
    assert "is taken to keep x > 0 from line 1" in drafted.comments


def test_a_letter_may_be_introduced_again(draft):
    drafted = draft(
        r"""
        Let $x > 0$. Then $|x| + 1 = x + 1$. Let $x < 0$. Then $|x| + x = 0$.
        Let $u = t + 1$. Then $2u = 2t + 2$. Let $u = t - 1$. Then $2u = 2t - 2$.
        """
    )
    assert drafted.check().ok and len(drafted.statements("proved")) == 4


def test_a_value_that_is_only_mentioned_does_not_prove_a_general_step(draft):
    drafted = draft("So $1 + 1 = 2$. The base case is $m = 1$. Hence $m^2 + 1 = m^3 + 1$.")
    assert drafted.statements("proved") == ["1 + 1 == 2"]


def test_proposals_are_tied_once_they_are_uncommented(draft):
    drafted = draft(r"So $2p + p = 3p$. Now $p(a, b)/y + p(a, b)/y = 2p(a, b)/y$.")
    drafted.uncomment()
    assert drafted.check().ok and len(drafted.statements("proved")) == 2


def test_a_bound_on_a_defined_letter_does_not_reach_a_step_that_denies_it(draft):
    drafted = draft(
        "Set $y := 2x$. Suppose $y < 0$. Then $y + x < 0$. If $x > 3$, then $x^2 > 3x > x$."
    )
    assert drafted.check().ok and len(drafted.statements("proved")) == 3


def test_a_formula_that_only_the_gate_refutes_is_held_and_listed(draft):
    drafted = draft(
        "Let $x = z + 2$. Hence $x = y + 2$. We get $2x = 2y + 4$. Suppose $z \\ge x$."
        " Hence $x = z + 2$. Let $z$ be a positive integer. So $z/z + 1 = 2$."
    )
    assert drafted.check().ok and "It is taken for a definition" in drafted.comments
    assert "doc.remark" in drafted.text and "`x = z + 2` is refuted as it stands" in drafted.out


def test_a_step_under_a_repeated_title_is_still_tied(draft):
    drafted = draft(
        "# A\n\nSo $1 + 1 = 2$.\n\n# A\n\nSo $y \\ge 1 \\iff 2y \\ge 2$.\n\n# B\n\n$2 + 2 = 4$"
    )
    assert drafted.check().ok and len(drafted.statements("proved")) == 3
    drafted.edit("2y", "3y")
    assert not drafted.check().ok


def test_contradictory_hypotheses_prove_nothing(draft):
    drafted = draft("We have $1 + 1 = 2$. Suppose $x > 2$ and $x < 1$. Then $x^2 + 1 \\le x$.")
    assert drafted.check().ok and drafted.statements("proved") == ["1 + 1 == 2"]
    assert "may contradict each other" in drafted.comments


def test_a_wrong_step_is_shown_in_the_file_and_the_output(draft):
    drafted = draft("We have $2 + 2 = 4$.\n\nAltogether there are $12 \\times 13 = 166$ pairs.\n")
    assert drafted.code == 1
    assert "paper.md:3: `12 \\times 13 = 166` is REFUTED" in drafted.out
    assert "Line 3 is REFUTED" in drafted.comments and "right value is 156" in drafted.comments
    assert "remark" not in drafted.text
    assert [result.line for result in drafted.check() if not result.ok] == [3]
    drafted.edit("166", "156")
    assert drafted.check().ok


def test_a_formula_that_is_false_only_as_it_stands_does_not_fail(draft):
    drafted = draft(r"We have $2 + 2 = 4$. We need $x^2 + 1 \le 3x$. The share is $2/3 = 0.67$.")
    assert drafted.code == 0 and drafted.check().ok
    assert drafted.out.count("is refuted as it stands") == 2
    assert drafted.statements("proved") == ["2 + 2 == 4"]


def test_matrices_do_not_commute(draft):
    drafted = draft("So $1 + 1 = 2$. Let $A$ and $B$ be matrices. Then $(A+B)(A-B) = A^2 - B^2$.")
    assert drafted.statements("proved") == ["1 + 1 == 2"] and "matrices" in drafted.comments


def test_an_event_is_no_hypothesis(draft):
    drafted = draft(r"So $1 + 1 = 2$. If $X > 1$, then $P(X > 1) = P(X > 0)$.")
    assert drafted.statements("proved") == ["1 + 1 == 2"]


def test_words_and_hints_give_hypotheses(draft):
    drafted = draft(
        r"""
        Let $n$ be a positive integer. Then $\sum_{i=1}^n i = n(n+1)/2$.

        <!-- proofs: assume y > 0 -->
        Also $\log y \le y - 1$.
        """
    )
    report = drafted.check()
    assert report.ok and len(drafted.statements("proved")) == 2
    assert len(report.runs[0].coverage.unstated) == 1
    drafted.edit("positive ", "")
    assert not drafted.check().ok


def test_a_definition_reaches_later_sections(draft):
    drafted = draft(
        r"""
        # Notation

        Define $D(p \| q) := (p - q)^2/2$, and let $c = a + 1$.

        # Result

        We have $D(x + t \| x) = t^2/2$. Moreover $c^2 - 1 = a^2 + 2a$.
        """
    )
    assert drafted.check().ok and len(drafted.statements("proved")) == 2
    drafted.edit("^2/2$, and", "^2/3$, and")
    assert not drafted.check().ok


def test_the_base_of_logarithms_is_the_texts(draft):
    drafted = draft(r"All logarithms are base 2. Thus $\log 8 + \log 4 = 5$.")
    assert drafted.statements("proved") == ["log(8, 2) + log(4, 2) == 5"] and drafted.check().ok
    drafted.edit("= 5", "= 6")
    assert not drafted.check().ok


def test_an_equivalence_is_one_step(draft):
    drafted = draft(r"Let $a > 0$. Then $$a x \le 1 \iff x \le 1/a.$$")
    assert drafted.statements("proved") == ["Equivalent(a*x <= 1, x <= 1/a)"]
    assert drafted.check().ok


def test_a_letter_may_be_a_function_and_a_number(draft):
    drafted = draft(
        r"We have $2h + h = 3h$, $l + l = 2l$ and $\gamma + \lambda = \lambda + \gamma$."
        r" Also $h(x, y) + h(x, y) = 2h(x, y)$."
    )
    assert drafted.check().ok and len(drafted.statements("proved")) == 4


def test_a_document_with_no_provable_step_is_no_pass(draft):
    drafted = draft(r"By convexity, $f(a) \le f(b)$.")
    assert drafted.code == 1 and "nothing to check" in drafted.out
    assert "needs facts about f" in drafted.comments


def test_a_long_chain_of_hypotheses_is_kept_whole(draft):
    chain = " ".join(rf"Let $0 < x_{{{i + 1}}} \le x_{{{i}}}$." for i in range(15))
    drafted = draft(rf"Let $0 < x_0 \le 1$. {chain} Then $x_{{15}}^2 + x_{{15}} \le 2 x_0$.")
    assert "1 step: 1 proved" in drafted.out and drafted.check().ok
