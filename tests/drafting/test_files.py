"""The file that `new` writes: where it goes, how it is laid out, and that it holds only text."""

import ast
import json
import os
import re
import subprocess
import sys
import tokenize
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import proofs
from proofs.cli import main
from proofs.drafting import dry_run, run
from proofs.drafting.writing.quoting import comment, excerpt, literal, literals

ROOT = Path(__file__).parents[2]
SENTENCE = "Let $x > 0$. Then $(x+1)^2 = x^2 + 2x + 1 > 2x$.\n"
NOTEBOOK = {"cells": [{"cell_type": "markdown", "metadata": {}, "source": SENTENCE}], "nbformat": 4}
FORMATS = {
    "a.md": "# Title\n\n" + SENTENCE,
    "crlf.md": "\ufeff# Title\r\n\r\n" + SENTENCE.replace("\n", "\r\n"),
    "a.qmd": "---\ntitle: T\n---\n" + SENTENCE,
    "a.Rmd": "```{r}\nx$a <- 1\n```\n" + SENTENCE,
    "a.txt": "Let x > 0. Then (x+1)² = x² + 2x + 1 > 2x.\n",
    "a.rst": "Title\n=====\n\n" + re.sub(r"\$(.*?)\$", r":math:`\1`", SENTENCE),
    "a.ipynb": json.dumps(NOTEBOOK),
    "a.tex": "\\newcommand{\\sq}[1]{#1^2}\\begin{document}\\begin{lemma}Let $x > 0$.\\end{lemma}"
    "\\begin{proof}Then \\begin{align}\\label{eq:square} \\sq{(x+1)} &= \\sq x + 2x + 1 \\\\"
    " &> 2x\\end{align}\\end{proof}\\end{document}",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format(draft, name):
    drafted = draft(FORMATS[name].encode(), name)
    assert drafted.code == 0 and drafted.check().ok
    assert "lambda: (x + 1) ** 2 == x**2 + 2 * x + 1 > 2 * x" in drafted.text
    assert ('doc.step("square"' in drafted.text) == (name == "a.tex")
    drafted.edit("> 2x", "> x")
    assert not drafted.check().ok


def test_the_manual_shows_what_is_written(draft, capsys):
    page = (ROOT / "docs/new.md").read_text(encoding="utf-8")
    document, console, file = re.findall(r"^```\w+\n(.*?)^```", page, re.M | re.S)[:3]
    Path("odds.md").write_text(document, encoding="utf-8")
    command, _, output = console.partition("\n")
    assert main(command.split()[2:]) == 0
    assert capsys.readouterr().out == output
    assert Path("derivations/odds.py").read_text(encoding="utf-8") == file
    assert main(["check"]) == main(["accept"]) == 0


def test_a_file_is_never_overwritten(draft, capsys, monkeypatch):
    Path("a.md").write_text(SENTENCE)
    Path("mine.py").write_text("mine")
    os.symlink("nowhere.py", "link.py")
    for name in ("mine.py", "link.py"):
        assert main(["new", "a.md", "--output", name]) == 2
        assert f"{name}: this file exists" in capsys.readouterr().err
    assert Path("mine.py").read_text() == "mine" and not Path("nowhere.py").exists()
    with pytest.raises(proofs.InputError, match="this file exists"):
        run.new("a.md", "late.py", progress=lambda place: Path("late.py").write_text("late"))
    assert Path("late.py").read_text() == "late"


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["missing.md"], "missing.md"),
        (["a.pdf"], "must end in one of"),
        (["a.md", "--output", "a.txt"], "must end in .py"),
        (["a.md", "--output", "a.md/b.py"], "cannot be written"),
    ],
)
def test_bad_input_leaves_nothing(draft, capsys, words, reason):
    Path("a.md").write_text(SENTENCE)
    assert main(["new", *words]) == 2 and reason in capsys.readouterr().err
    assert os.listdir() == ["a.md"]


def test_the_file_finds_its_document_from_another_folder(draft):
    Path("real/deep").mkdir(parents=True)
    os.symlink("real/deep", "short")
    Path("_a.md").write_text(SENTENCE)
    assert main(["new", "_a.md", "--output", "short/a.py"]) == main(["check", "short/a.py"]) == 0
    assert main(["new", "_a.md"]) == main(["check"]) == 0


HOSTILE = '"""\');open("marker","w")#\\'


def test_a_documents_text_stays_text(draft):
    name = 'x");open("marker","w")#\n\\.md'
    drafted = draft(
        f"# {HOSTILE} \u202e\x1b[2J\n\nSo $1 + 1 = 2$, and $\\unknown {HOSTILE} noqa = 1$.\n\n"
        f"# coding: utf-7\n\n$$2 + 2 = 4 \\label{{{HOSTILE} }}$$ and\n"
        "$\\text{exec}(x) = 2x + y$, $\\text{doc} + \\text{doc} = 2\\text{doc}$,\n"
        "$\\text{__import__} + 1 = 1 + \\text{__import__}$,\n"
        "$\\text{symbols} + 1 > \\text{symbols}$, $\\text{if} + 1 > \\text{if}$.".encode(),
        name,
    )
    assert drafted.check().ok and not Path("marker").exists()
    assert (
        drafted.text.replace("\n", "").isprintable() and drafted.out.replace("\n", "").isprintable()
    )
    tree = ast.parse(drafted.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):  # which is read, and never run
            node.body = ast.Constant(0)
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    assert all(name in ("symbols", "Derivation") or name.startswith("doc.") for name in called)


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.text(st.sampled_from("\\\"'#\n\r\x00\x0c\x85\u2028\ud800 ar:") | st.characters()))
def test_any_text_is_one_string_or_only_comments(text):
    assert ast.literal_eval(literal(text)) == text
    assert ast.literal_eval("(" + "\n".join(literals(text * 3, 12)) + ")") == text * 3
    source = "\n".join([*comment(text, 40), excerpt(text, 40)]) + "\n"
    kinds = {token.type for token in tokenize.generate_tokens(StringIO(source).readline)}
    assert kinds == {tokenize.COMMENT, tokenize.NL, tokenize.ENDMARKER}
    assert not ast.parse(source).body


LONG = r"""
# A long title, with *emphasis* and $x$ in it, that goes on well past the end of a line of code

## Inner

Let $0 < \alpha_1 < 1$ and $\beta_1 > 0$. Then
$$\frac{(\alpha_1+1)\alpha_1}{(\alpha_1+\beta_1+1)(\alpha_1+\beta_1)}
- \left(\frac{\alpha_1}{\alpha_1+\beta_1}\right)^2
= \frac{\alpha_1^3 + \alpha_1^2\beta_1 + \alpha_1^2 + \alpha_1\beta_1
- (\alpha_1^3 + \alpha_1^2\beta_1 + \alpha_1^2)}{(\alpha_1+\beta_1+1)(\alpha_1+\beta_1)^2}
= \frac{\alpha_1\beta_1}{(\alpha_1+\beta_1+1)(\alpha_1+\beta_1)^2}.$$
Also $(\beta_1^2)^3 \beta_1^{-6} + 2^{2^2} - (-l)^2 = 17 - l^2$ and $3 = 3$.

# Comments alone

Here $\log(yz) = \log y + \log z$, and $\log(1 + y + y^2 + y^3 + y^4 + y^5 + y^6 + y^7)
\le f(y + y^2 + y^3 + y^4 + y^5 + y^6 + y^7)$.
"""


@pytest.mark.parametrize("length", ["88", "100"])
def test_ruff_has_nothing_to_change(draft, length):
    pytest.importorskip("ruff")
    drafted = draft(LONG)
    assert drafted.check().ok and len(drafted.statements("proved")) == 3
    for words in (
        ["format", "--diff"],
        ["check", "--select=E,F,W,I,B,UP,SIM,RUF", "--ignore=SIM300"],
    ):
        options = ["--isolated", "--no-cache", "--line-length", length, drafted.file]
        done = subprocess.run([sys.executable, "-m", "ruff", *words, *options], capture_output=True)
        assert done.returncode == 0, done.stdout.decode()


def test_mending_a_tie_does_not_search_again(draft, monkeypatch):
    checks, check = [], dry_run.timed_session
    monkeypatch.setattr(dry_run, "timed_session", lambda *a: checks.append(a) or check(*a))
    drafted = draft(r"Let $n \ge 1$ be an integer. Then $n^2 + 2 \ge 3n$ and $yn^2 \ge yn$.")
    assert 'doc.unstated("n-integer")' in drafted.text and "follows given" in drafted.comments
    assert len(checks) == 1 and drafted.check().ok
