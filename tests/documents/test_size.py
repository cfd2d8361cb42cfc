"""Long and hostile documents are read in linear time, or refused with their cause."""

import random

import pytest

import proofs
from proofs.documents.differences import differing
from proofs.documents.english.quotes import Quote
from proofs.documents.english.words import Words, marker
from proofs.documents.mathematics.occurrences import occurrences
from proofs.documents.readers import read_document
from proofs.errors import InputError
from proofs.notation.formulas import Notation


@pytest.fixture
def opened(tmp_path):
    def open_document(text, name="paper.md"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_document(tmp_path / name)

    return open_document


@pytest.mark.parametrize(
    "before",
    [
        pytest.param("a\n```\n" + "code\n" * 20_000 + "```\n", id="a long listing"),
        pytest.param("---\n" + "a" * 200_000 + "\n\n", id="unclosed front matter"),
        pytest.param("a " * 100_000, id="articles"),
    ],
)
def test_what_once_took_minutes(opened, before):
    document = opened(before + "$x$")
    assert Words(document).words[-1] == marker(0) and document.formulas[0].text == "x"


def test_the_readings_of_a_long_calculation_do_not_multiply(opened):
    document = opened("$$a = b$$\n\n" + "$$= a/bc$$\n\n" * 60)
    assert len(occurrences(document, lambda at: Notation())[-1].readings) == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a#1{" + "#1" * 20_000 + "}\n\\a{" + "x" * 100_000 + "}", ":2: .*too much text"),
        (r"\def\a#1{" + "#1" * 5_000 + "}\n" + r"\a{}" * 5_000, ":2: .*too much text"),
        (r"\def\a#1#2{x}" + "\n" + r"\a{" * 5_000 + "}" * 5_000, ":2: .*too much text"),
        ("\n" + r"\usepackage{a,b}" * 3, ":2: .*at most 5 files and packages"),
    ],
    ids=["copies", "empty copies", "missing arguments", "packages"],
)
def test_latex_past_a_limit(opened, monkeypatch, text, message):
    monkeypatch.setattr("proofs.documents.readers.inclusions.MAX_SEARCHES", 5)
    with pytest.raises(InputError, match=message):
        opened(text, "paper.tex")


@pytest.mark.parametrize("name", ["paper.md", "paper.rst", "paper.tex"])
def test_too_much_text_is_refused_at_its_line(opened, monkeypatch, name):
    monkeypatch.setattr("proofs.documents.passage.MAX_CHARACTERS", 20)
    with pytest.raises(InputError, match=f"{name}:3: .*at most 20 characters"):
        opened("123456789\n" * 4, name)


def test_the_last_stop_for_finding_formulas(opened, monkeypatch):
    monkeypatch.setattr("proofs.documents.deadline.BASE_SECONDS", 0)
    with pytest.raises(InputError, match=r"paper\.md: too large: reading this document takes more"):
        opened("> # a\nb\n" * 5_000)


def test_the_last_stop_for_reading_them_names_the_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    powers = " ".join(f"$(a+b+c+d+f+h+{k})^{{14}}$" for k in range(100))
    (tmp_path / "paper.md").write_text(f"$1 < 2$\n\n{powers}")
    (tmp_path / "paper.py").write_text(
        "from proofs import Derivation\ndoc = Derivation('paper.md')\ndoc.step('a', '1 < 2')"
    )
    monkeypatch.setattr("proofs.documents.deadline.BASE_SECONDS", 0.5)
    with pytest.raises(InputError, match=r"paper\.md:3: too large: reading the formulas"):
        proofs.check("paper.py", log=None)


def test_a_hole_that_very_many_formulas_fill(opened):
    words = Words(opened("It is $x$. " * 1_200))
    numbers = [number for number in range(1_200) if number % 7]
    quote = Quote("is {}", lambda hole: list(map(marker, numbers)))
    found = [place for _, ((_, place),) in quote.find(words, (0, 20_000))]
    assert found == [words.places[number] for number in numbers]


def test_the_differences_of_long_lists_turn_one_into_the_other():
    generator, old = random.Random(0), list(range(6_000))
    new = [-1 - x if generator.random() < 0.4 else x for x in old if generator.random() < 0.9]
    new[100], new[3_000] = new[3_000], new[100]
    patched = list(old)
    for low, high, first, last in reversed(differing(old, new)):
        patched[low:high] = new[first:last]
    assert patched == new
