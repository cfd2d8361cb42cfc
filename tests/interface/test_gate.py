"""A changed meaning fails and names its line; a respelling passes."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest

import proofs
from proofs.loader import shipped


def faults(**options):
    return [result for result in proofs.check("odds", **options) if not result.ok]


BREAKING = [
    (r"\frac{8}{3}", r"\frac{7}{3}", 7),
    (r"\frac{8}{3}", "3", 7),
    (r"L \le", "L <", 6),
    (r"{1+\epsilon}{1-\epsilon}", r"{1-\epsilon}{1+\epsilon}", 4),
    (r"\epsilon \le 1/2", r"\epsilon \le 1", 3),
    (r"$n \ge 1$ independent", "independent", 3),
    ("independent", "dependent", 3),
    ("independent", "not necessarily independent", 3),
    ("at most", "at least", 9),
    (r"3n\epsilon", r"2n\epsilon", 9),
    ("20%", "30%", 13),
    (r"\epsilon = 0.1", r"\epsilon = 0.2", 13),
]


@pytest.mark.parametrize(("old", "new", "line"), BREAKING)
def test_a_breaking_edit_is_stale_at_its_line_and_cannot_be_accepted(paper, cli, old, new, line):
    assert cli("accept").code == 0
    lock = paper.lock.read_bytes()
    paper.edit(old, new)
    first = faults()[0]
    assert (first.verdict, Path(first.file), first.line) == ("stale", paper.file, line)
    assert cli("accept").code == 1
    assert paper.lock.read_bytes() == lock
    paper.lock.unlink()
    assert cli("check").code == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\frac{8}{3}\epsilon", r"8\varepsilon/3"),
        (r"\log\frac{1+\epsilon}{1-\epsilon}", r"\ln(1+ε) - \ln(1-ε)"),
        (r"$0 < \epsilon \le 1/2$", r"\(\epsilon \in (0, 0.5]\)"),
        (r"n \ge 1", r"1 \leq n"),
        ("is at most", "is no\nmore than"),
        ("about 20%", "roughly $0.2$"),
        ("A fair bet", "An example"),
        (r"\sqrt{n}", "n^{1/2}"),
        ("A naïve guess", "For $n$ large, a first guess"),
        ("}\n  \\le \\frac{8}", "}$$\n\nwhich is\n\n$$\\le \\frac{8}"),
    ],
)
def test_a_harmless_edit_passes_and_leaves_the_lock_alone(paper, old, new):
    assert proofs.accept("odds").ok
    lock = paper.lock.read_bytes()
    paper.edit(old, new)
    assert faults() == []
    assert proofs.accept("odds").ok
    assert paper.lock.read_bytes() == lock


@pytest.mark.parametrize(("new", "verdict"), [("2", "refuted"), ("3", "proved")])
def test_a_stale_step_shows_the_difference_and_decides_the_new_reading(paper, new, verdict):
    paper.edit(r"\frac{8}{3}", new)
    (result,) = faults()
    assert result.step == "odds.2"
    assert result.reason.endswith(f"the new reading is {verdict}")
    assert result.details["difference"].endswith(f"→ {new}*varepsilon")
    assert (result.counterexample is not None) == (verdict == "refuted")


def test_each_item_needs_its_own_occurrence_in_its_own_section(paper):
    paper.append('doc.restated("tosses")', paper.code)
    assert [result.step for result in faults()] == ["tosses"]
    paper.append(r"Recall that $n \ge 1$.")
    assert faults() == []
    paper.edit(r"For $\epsilon = 0.1$ the", "The")
    paper.append(r"Take $\epsilon = 0.1$.")
    assert [result.statement for result in faults()] == ["varepsilon == 0.1"]


def test_a_definition_is_not_substituted_unless_it_is_unstated(paper):
    paper.edit(r"$$L \le", r"$$\log\frac{1+\epsilon}{1-\epsilon} \le")
    assert [result.step for result in faults()] == ["odds.1"]
    paper.append("doc.unstated(L)", paper.code)
    assert faults() == []


def test_an_implication_does_not_pass_for_an_equivalence(paper):
    paper.append('doc.step("if", "Implies(n >= 3, n + 1 >= 3)")', paper.code)
    paper.append(r"$n \ge 3 \implies n + 1 \ge 3$")
    assert faults() == []
    paper.edit(r"\implies", r"\iff")
    assert {result.step for result in faults()} == {"if"}


def test_a_table_of_notation_and_random_variables(paper):
    paper.append(
        "from proofs import Probability\n"
        'with doc.section("Outlook", random=["X"]):\n'
        '    doc.notation({r"\\mathrm{odds}(#x)": "x/(1 - x)"})\n'
        '    doc.step("sure", "Probability(X > n) <= 1")\n'
        '    doc.step("even", "eps/(1 - eps) <= 1".replace("eps", "varepsilon"))',
        paper.code,
    )
    paper.append(r"$\mathbb{P}[X > n] \le 1$ and $\mathrm{odds}(\epsilon) \le 1$.")
    assert faults() == []


def test_an_unstated_item_is_listed_in_the_coverage(paper, cli):
    paper.append('doc.step("helper", lambda: eps**2 <= 1 / 4)', paper.code)
    assert [result.step for result in faults()] == ["helper"]
    paper.append('doc.unstated("helper")', paper.code)
    assert "odds.md: 9 formulas: 8 tied, 1 unchecked; 1 item unstated; no lock" in cli("check").out
    (coverage,) = json.loads(cli("check", "--format", "json").out)["coverage"]
    assert coverage["unstated"] == ["helper"]
    assert [(row["line"], row["formula"]) for row in coverage["unchecked"]] == [(17, r"\sqrt{n}")]


def test_an_unstated_item_is_held_once_the_accepted_document_has_it(paper):
    paper.append('doc.unstated("odds.2")', paper.code)
    proofs.accept("odds")
    paper.edit(r"\frac{8}{3}", "3")
    assert not proofs.accept("odds").ok
    lines = paper.lock.read_text().splitlines(keepends=True)
    paper.lock.write_text("".join(line for line in lines if not line.startswith("  unstated")))
    assert proofs.accept("odds").ok


@pytest.mark.parametrize("stated", [r"L \le 2\epsilon", r"L \ge 2\epsilon"])
def test_an_erratum_is_met_by_its_mistake_or_its_correction(paper, stated):
    erratum = "written=lambda: L <= 2 * eps, corrected=lambda: L >= 2 * eps"
    paper.append(f'doc.erratum("first order", {erratum})', paper.code)
    assert [result.step for result in faults()] == ["first order"]
    paper.append(f"Also ${stated}$.")
    report = proofs.check("odds")
    assert report.ok and report["first order"].verdict == "erratum"


@pytest.mark.parametrize(
    "remark",
    [
        r"Note that $\log y \le y - 2$ for all $y > 0$.",
        r"Also $\log(1 + \epsilon) \ge \epsilon$.",
        r"Clearly $(a + b)^2 = a^2 + 2ab + b^2 + 1$.",
        r"So $21/144 = 0.25$.",
        r"For any $x > 0$ and $y > 0$, $\log(x + y) \le \log x + \log y$.",
        r"For all real $x$, $e^x \le 1 + x + x^2$.",
        r"This is the larger one, since $\log x \le y$ for all $x, y > 1$.",
        r"Let $t > 0$ be an integer. Then $2^t \le 10t$.",
    ],
)
def test_a_false_formula_that_no_item_accounts_for_is_refuted(paper, cli, remark):
    paper.append(remark)
    assert [(result.verdict, result.line) for result in faults()] == [("refuted", 19)]
    assert cli("accept").code == 1 and not paper.lock.exists()


@pytest.mark.parametrize(
    "remark",
    [
        r"Put $K = 2n + 1$.",
        r"Solve $3c = 1$.",
        r"If $n\epsilon \ge 5n$, stop.",
        r"It suffices that $n\epsilon^2 \ge 4n\epsilon$.",
        r"Suppose $n \ge 9$. Then $n^2 \ge 9n$.",
        r"Here $t^2 \ge 2t$.",
        r"So $21/144 = 0.15$.",
        r"So $(0.9112 - 1)/0.0259 = -3.43$ and $\sqrt{213600} = 462$.",
        r"The residual is $e = 120 - 125$.",
        r"For $t > 0$, $e^{it} = \cos t + i \sin t$.",
        r"Let $K = 2^a$. Then $0 < 2^{-a} \le 1$.",
        r"And $g(n) + 1 \le 2n$.",
        r"It is false that $1 + 1 = 3$.",
        r"For every integer $t > 0$ we have $t^2 \ge t$.",
        r"Let $t > 0$ be an integer. Then $t^2 \ge t$.",
        r"Let $t > 0$ be the chance of a win. Then $t^2 \le t$.",
        r"For all $t > 0$ that are chances, $t^2 \le t$.",
        r"For all $x, y > 0$ that sum to one, $xy \le 1/4$.",
        r"On the simplex, $xy \le 1/4$ for all $x, y > 0$.",
        r"For all $x > c$ we have $x^2 \ge 4$.",
    ],
)
def test_what_is_not_asserted_raises_no_alarm(paper, remark):
    paper.append(remark)
    assert faults() == []


@pytest.fixture
def draws(paper):
    """A section whose hypotheses on a law and a chance are hard to meet at a large `n`."""
    paper.append(
        'with doc.section("Outlook", random=["V"]):\n'
        '    doc.assume("Law(V) == Uniform(Between(1, n))", name="law")\n'
        '    doc.assume("Probability(V == 1) == p", name="chance")\n'
        '    doc.unstated("law", "chance")',
        paper.code,
    )
    assert proofs.accept("odds").ok
    return paper


@pytest.mark.parametrize(
    "remark",
    [
        r"Note that $\log n \le 9$ for every $n \ge 2$.",
        r"For $n \ge 2$ we have $\log n \le 9$.",
        r"$$\log n \le 9 \quad \text{for all } n \ge 2.$$",
    ],
)
def test_a_claim_that_gives_its_own_range_is_refuted_by_arithmetic_alone(draws, remark):
    draws.append(remark)
    (result,) = [result for result in proofs.accept("odds") if not result.ok]
    assert (result.verdict, result.line) == ("refuted", 19)
    assert int(result.counterexample["n"]) > 8103


@pytest.mark.parametrize(
    "remark", [r"For $p > 0$ we have $p^2 \le p$.", r"For all $n \ge 2$ in use, $\log n \le 9$."]
)
def test_a_claim_that_may_lean_on_its_context_is_not(draws, remark, monkeypatch):
    monkeypatch.setattr("proofs.search.ASIDE_SECONDS", 0.3)
    draws.append(remark)
    assert proofs.accept("odds").ok


def test_for_all_speaks_of_more_than_the_value_in_an_example(paper):
    paper.edit("about 20%.", r"about 20%. Here $\epsilon^2 \le \epsilon/5$.")
    assert faults() == []
    paper.edit("Here", r"For all $\epsilon > 0$,")
    assert [(result.verdict, result.line) for result in faults()] == [("refuted", 13)]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (r"\sqrt{n}", r"\sqrt[3]{n}", "changed its meaning"),
        (r"order $\sqrt{n}$", "some order", "vanished"),
        ("A naïve", r"We have $g(n) \le 2n$. A naïve", "is new"),
    ],
)
def test_the_lock_holds_what_is_not_tied_until_it_is_accepted(paper, old, new, words):
    proofs.accept("odds")
    paper.edit(old, new)
    (result,) = faults()
    assert words in result.reason
    assert proofs.accept("odds").ok
    assert faults() == []


def test_a_new_formula_that_is_proved_needs_no_accept_and_no_second_search(paper, searches):
    proofs.accept("odds")
    paper.append(r"Note that $\log y \le y - 1$ for $y > 0$.")
    assert faults() == []
    searches.clear()
    for _ in range(2):
        assert faults() == []
        paper.append("More words.")
    assert searches == []


def test_a_remembered_pass_ends_with_any_change(paper):
    assert proofs.accept("odds").ok and proofs.check("odds").ok and proofs.check("odds").ok
    for file, old, new in (
        (paper.file, "{8}{3}", "{7}{3}"),
        (paper.code, '"independent"', '"biased"'),
        (paper.lock, "sqrt(n)", "sqrt(d)"),
    ):
        paper.edit(old, new, file)
        assert faults()
        paper.edit(new, old, file)
        assert faults() == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: "---\ntitle: $1 = 2$\n---\n" + text,
    ],
)
def test_the_way_a_file_is_saved_changes_no_verdict(paper, saved):
    proofs.accept("odds")
    text = paper.file.read_text(encoding="utf-8")
    paper.lock.write_bytes(paper.lock.read_bytes().replace(b"\n", b"\r\n"))
    paper.file.write_bytes(saved(text).encode())
    assert faults() == []
    paper.file.write_bytes(saved(text.replace("{8}{3}", "{7}{3}")).encode())
    assert [result.step for result in faults()] == ["odds.2"]


def test_unreadable_input_exits_2(paper, cli):
    paper.lock.write_text("<<<<<<< HEAD\n")
    assert cli("check").code == 2 and "odds.md.lock:1" in cli("check").err
    paper.lock.unlink()
    paper.file.write_bytes(paper.file.read_text(encoding="utf-8").encode("latin-1"))
    assert cli("check").code == 2 and "odds.md:17: this file is not UTF-8" in cli("check").err
    paper.file.unlink()
    assert cli("check").code == 2 and "odds.md: cannot read" in cli("check").err
    assert cli("check", "--steps-only").code == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('doc.tie("totl", "x")', "total"),
        ('doc.tie("total")', "at least one quote"),
        ('doc.remark("$x")', "unclosed"),
        ('doc.remark("(a|b")', "brackets"),
        ('doc.remark("...")', "no words"),
        ('doc.remark("at most {}")', "no statement"),
        (r'doc.remark(r"$\unknown$")', "cannot read"),
        (r'doc.notation({r"\unknown": "1"})', "cannot read the notation"),
        ("doc.unstated(lambda: n >= 7)", "nothing earlier"),
    ],
)
def test_a_faulty_tie_is_named(paper, cli, line, words):
    paper.append(line, paper.code)
    ran = cli("check")
    assert ran.code == 2 and "odds.py:16" in ran.err and words in ran.err


def test_documents_from_another_folder(paper, cli):
    Path("draft").mkdir()
    shutil.copy(paper.file, "draft")
    assert cli("accept", "--documents", "draft").code == 0
    assert Path("draft/odds.md.lock").exists() and not paper.lock.exists()
    paper.edit("{8}{3}", "{7}{3}", Path("draft/odds.md"))
    assert (cli("check").code, cli("check", "--documents", "draft").code) == (0, 1)


@pytest.mark.parametrize("name", shipped())
def test_each_write_up_is_tied_and_locked(name, tmp_path, monkeypatch):
    monkeypatch.setattr("proofs.search.Search.run", lambda search, progress: None)
    monkeypatch.delattr("proofs.search.Search.aside")  # it would cost each check the prover
    (run,) = proofs.check(name, log=None).runs
    assert [str(result) for result in run.results if result.in_document] == []
    assert run.coverage.locked and run.coverage.tied > 4 * len(run.coverage.unchecked)


CLAIMS = r"""
# Notes

A larger sample lowers the error. For a fixed $k$, every term is positive and the bound is not
tight. Given $u$, three of the values of $v$ remain, as in Section 2. Here $f(u) > 0$ implies
$g(u) > 0$. Thus the cost is $h(u) + 1$, and it is convex or linear.
A deterministic rule keeps $h(u) < 9$ throughout, and takes the ceiling of twice the cost.
"""


@pytest.fixture
def notes(paper):
    paper.append(CLAIMS)
    assert proofs.accept("odds").ok
    return paper


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("lowers", "increases", 22),
        ("A larger", "A smaller", 22),
        ("a fixed $k$", "any $k$", 22),
        ("a fixed $k$", "$k$", 22),
        ("every term", "no term", 22),
        ("positive", "nonnegative", 22),
        ("is not\ntight", "is tight", 22),
        ("term is", "term need not be", 22),
        ("three", "4", 23),
        ("Given $u$", "Given $w$", 23),
        ("$u$, three of the values of $v$", "$v$, three of the values of $u$", 23),
        ("$f(u) > 0$ implies\n$g(u) > 0$", "$g(u) > 0$ implies $f(u) > 0$", 23),
        ("Thus the cost", "Thus half the cost", 24),
        ("cost is", "cost is at least", 24),
        ("convex or", "convex and", 24),
        ("deterministic", "randomized", 25),
        ("throughout", "on average", 25),
        ("ceiling", "integer part", 25),
        ("twice the cost", "the cost", 25),
    ],
)
def test_the_lock_holds_the_sense_of_a_sentence_until_it_is_accepted(notes, old, new, line):
    notes.edit(old, new)
    (result,) = faults()
    assert result.line == line and "sentence has changed its meaning" in result.reason
    assert proofs.accept("odds").ok
    assert faults() == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A larger sample lowers", "A bigger sample reduces"),
        ("A larger sample lowers the error", "The error falls as the sample grows"),
        ("is not\ntight", "is loose"),
        ("For a fixed $k$, every", "Fix $k$. Then each"),
        ("three", "$3$"),
        ("A larger sample lowers the error", "Without a larger sample the error is not lowered"),
        ("Section 2", "Section 3"),
        ("Given $u$", r"We write $\log$ and $\ll$ as usual. Given $u$"),
        ("convex or linear", "linear or convex"),
        ("Given $u$", "This is not the smallest case, but it is easy. Given $u$"),
        ("A larger sample lowers the error. ", ""),
    ],
)
def test_a_sentence_may_be_reworded_added_or_removed(notes, old, new):
    notes.edit(old, new)
    assert faults() == []


def test_a_reversal_beside_an_item_outlasts_accept_until_its_line_leaves_the_lock(paper):
    proofs.accept("odds")
    paper.edit("The total is", "Half the total is")
    (result,) = faults()
    assert result.line == 9 and not proofs.accept("odds").ok
    paper.edit(f"  {result.statement}\n", "", paper.lock)
    assert proofs.accept("odds").ok


def test_a_lock_without_sentences_opens_and_accept_adds_them(notes):
    whole = notes.lock.read_text()
    notes.lock.write_text(whole.partition("\n[the words of each sentence]")[0])
    assert faults() == []
    assert proofs.accept("odds").ok and notes.lock.read_text() == whole


@pytest.mark.parametrize(
    ("new", "passes"),
    [
        ("The slope rises as a function of the stake.", True),
        ("Its steepness builds up together with the stake.", True),
        ("The slope falls with the stake.", False),
        ("The slope oscillates with the stake.", False),
        ("The slope need not grow with the stake.", False),
        ("", False),
    ],
)
def test_with_a_lock_the_quote_of_a_step_may_be_paraphrased(paper, new, passes):
    paper.append("The slope grows with the stake. We stop here.")
    paper.append('doc.step("slope", lambda: 2 * eps >= eps)', paper.code)
    paper.append('doc.tie("slope", "slope grows")', paper.code)
    assert proofs.accept("odds").ok
    paper.edit("The slope grows with the stake.", new)
    paper.edit(r"\sqrt{n}", "n^2")  # so that the lock is written again
    assert proofs.accept("odds").ok == passes
    assert ("slope" not in [result.step for result in faults()]) == passes


@pytest.mark.parametrize(
    ("new", "passes"), [(r"obeys $nL \le 3n\epsilon$", True), (r"obeys $nL \le 4n\epsilon$", False)]
)
def test_a_bound_in_words_may_become_its_formula(paper, new, passes):
    proofs.accept("odds")
    paper.edit(r"is at most $3n\epsilon$", new)
    assert (faults() == []) == passes
    assert proofs.accept("odds").ok == passes
    assert (faults() == []) == passes


def test_a_quote_may_get_a_latin_plural_and_another_word_for_if(paper):
    paper.append("We stop if the supremum is small.")
    paper.append('doc.remark("if ... supremum")', paper.code)
    proofs.accept("odds")
    paper.edit("if the supremum is", "whenever the suprema are")
    assert faults() == []


def test_a_reworded_quote_does_not_take_the_place_of_another(paper):
    paper.append(r"The gain grows as $n^2$ here. Its worst case grows like $n^2$ as well.")
    paper.append('doc.remark("grows ... $n^2$", "worst case ... $n^2$")', paper.code)
    assert proofs.accept("odds").ok
    paper.edit("gain grows", "gain rises")
    assert faults() == []


def test_the_quote_of_a_hypothesis_may_not_be_paraphrased(paper):
    paper.edit('"independent"', '"tosses"', paper.code)
    proofs.accept("odds")
    paper.edit("independent tosses", "independent rolls of dice")
    assert [result.step for result in faults()] == ["tosses"]


def test_a_listed_set_matches_in_any_order_and_with_both_signs(paper):
    paper.append(r"Let $s \in \{-1, 1\}$.")
    proofs.accept("odds")
    for old, new in ((r"\{-1, 1\}", r"\{1, -1\}"), (r"\{1, -1\}", r"\{\pm 1\}")):
        paper.edit(old, new)
        assert faults() == []
    paper.edit(r"\pm 1", r"\pm 2")
    assert faults()
