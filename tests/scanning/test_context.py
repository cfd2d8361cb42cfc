"""What is in force at a formula, from the text and from hints."""

import pytest

from proofs.documents.readers import read_document
from proofs.notation.printer import statement_of
from proofs.scanning.skips import Skip
from proofs.scanning.text.reader import read_statements


@pytest.fixture
def read(write):
    return lambda text, name="notes.md": read_statements(read_document(write(text, name)))


@pytest.fixture
def in_force(read):
    """At the last claim."""

    def facts(text, name="notes.md"):
        *_, last = (s for s in read(text, name).statements if s.role == "claim")
        return {statement_of(fact.term, fact.symbol) for fact in last.facts}

    return facts


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Let $x > 0$. Then $x^2 + x > 0$.", {"x > 0"}),
        ("We have $x^2 > x$ for $x > 1$.", {"x > 1"}),
        (r"$$x^2 > x \qquad x > 1$$", {"x > 1"}),
        ("For $x > 1$, $x < x^2$.", {"x > 1"}),
        ("For $x > 1$ it grows. Also $x^2 + x > 0$.", set()),
        ("Let $n$ be a positive integer. Then $n^2 + n > 1$.", {"n > 0", "IsInteger(n)"}),
        ("Take non-negative $a$ and $b$. Then $a + b + 1 > 0$.", {"a >= 0", "b >= 0"}),
        ("Let $p$ be a probability. Then $p^2 < 2$.", {"p >= 0", "p <= 1"}),
        (r"Let $k \in \mathbb{N}$. Then $2k + 1 > 0$.", {"IsInteger(k)", "k >= 0"}),
        ("Set $a = 2b$ and $b = c + 1$. Then $a + 1 > 0$.", {"a := 2*b", "b := c + 1"}),
        ("Define $f(t) = t^2$. Then $f(2) > 0$.", {"f(t) := t**2"}),
        ("Let $x > 0$. Now let $x < 0$. Then $x^3 + x < 0$.", {"x < 0"}),
        ("# A\nLet $x > 0$.\n## B\nThen $x^3 + x > 0$.", {"x > 0"}),
        ("# A\nLet $x > 0$.\n# B\nThen $x^3 + x > 0$.", set()),
        ("**Example 1.** Take $n = 5$.\n\n**Example 2.** Here $2n > 3$.", set()),
    ],
)
def test_facts_in_force(text, facts, in_force):
    assert in_force(text) == facts


def test_a_theorems_conditions_last_to_the_end_of_its_proof(in_force):
    theorem = r"\begin{lemma} For $x > 1$ it grows. \end{lemma} \begin{proof}"
    assert in_force(theorem + r"So $x^2 > x$. \end{proof}", "a.tex") == {"x > 1"}
    assert in_force(theorem + r"Clear. \end{proof} So $x^2 > x$.", "a.tex") == set()


def test_roles_and_scopes(read):
    text = (
        "# Coins\n\n**Theorem.** Let $n = 4$ and $q = 1 - p$, for $p < 1$. Then $nq > 0$ and $n$."
    )
    found = read(text).statements
    assert [s.role for s in found] == ["value", "definition", "hypothesis", "claim", "expression"]
    assert found[0].scope == ("Coins", "Theorem 1")


def test_a_letter_is_a_function_only_if_the_document_calls_it(read):
    assert len(read("$a(b + c) > 0$").statements[0].terms) == 1
    assert len(read("$a(t)$ and $a(b + c) > 0$").statements[-1].terms) == 2


WRONG = "So $2 + 2 = 5$."


@pytest.mark.parametrize(
    ("name", "comment"),
    [("a.md", "<!-- proofs: {} -->"), ("a.tex", "% proofs: {}"), ("a.md", "% proofs: {}")],
)
def test_hints_in_each_kind_of_comment(name, comment, steps):
    def outcomes(hint, text):
        found = steps(f"{comment.format(hint)}\n{text}", name)
        return [step.skip or step.verdict for step in found]

    assert outcomes("skip", f"{WRONG}\n\n{WRONG}") == [Skip.HINTED, "refuted"]
    assert outcomes("skip file", f"{WRONG}\n\n{WRONG}") == [Skip.HINTED] * 2
    assert outcomes("assume x > 0", r"So $\sqrt{x^2} = x$.") == ["proved"]
    assert outcomes("integer n", r"So $n^2 + 1 \ge n + 1$.") == ["proved"]
    assert outcomes("log base 2", r"So $\log 100 = 2$.") == ["refuted"]
    product = "The total is $T = u(a + b) = ua - ub$."
    assert outcomes("variable u", product) == ["refuted"]
    assert "refuted" not in outcomes("function u", product)


def test_a_hint_in_restructured_text(steps):
    (step,) = steps(".. proofs: skip\n\nSo :math:`2 + 2 = 5`.", "a.rst")
    assert step.skip is Skip.HINTED


def test_skip_takes_its_own_line_or_section(steps):
    rows = "\\begin{align}\n1 + 2 &= 4 \\\\ % proofs: skip\n2 + 2 &= 5\n\\end{align}"
    assert [step.ok for step in steps(rows, "a.tex")] == [True, False]
    text = f"# A\n<!-- proofs: skip section -->\n{WRONG}\n## B\n{WRONG}\n# C\n{WRONG}"
    assert [step.ok for step in steps(text)] == [True, True, False]


@pytest.mark.parametrize(
    ("hint", "cause"),
    [
        ("asume x > 0", "did you mean assume?"),
        ("assume x >", "cannot be read"),
        ("log base 1", "proofs: log base e"),
        ("function 3", "takes letters"),
        ("skip everything", "proofs: skip section"),
    ],
)
def test_a_bad_hint_is_an_error_at_its_line(hint, cause, write, scan):
    code, _, error = scan(write(f"Text.\n\n<!-- proofs: {hint} -->\n{WRONG}"))
    assert code == 2 and "notes.md:3: " in error and cause in error
