"""Where each format keeps its formulas, and what is no formula."""

import json
import re
import unicodedata

import pytest

from proofs.documents.english.words import Words
from proofs.documents.readers import read_document
from proofs.errors import InputError


@pytest.fixture
def opened(tmp_path):
    def open_document(text, name="paper.md", **options):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_document(path, **options)

    return open_document


def found(document):
    return [(f.locate().line, " ".join(f.text.split())) for f in document.formulas]


def titles(document):
    return [(heading.level, heading.title) for heading in document.headings]


MARKDOWN = r"""---
title: $no$
---
# First {#one}
It costs $5 and $10, or \$3; but $a<b$, \(c\) and `$no$` <!-- $no$ --> {math}`d`.
$$
x
=
    y
$$ (sum)

```python
"$no$"
```

    $no$

## Second
| $|x|=1$ | $2 $ |
> $$ u
> > v $$

```{math}
:label: energy
p = q
```
````{note}
Inside, $r$.
```{code-cell}
$no$
```
````
:::{math}
s
:::
% $no$
\begin{align} t \end{align} \[ w
~~~ \text{spaced} \]
"""


def test_markdown(opened):
    document = opened(MARKDOWN)
    assert found(document) == [
        (5, "a<b"), (5, "c"), (5, "d"), (7, "x = y"), (19, "|x|=1"), (19, "2"), (20, "u > v"),
        (25, "p = q"), (28, "r"), (34, "s"), (37, r"\begin{align} t \end{align}"),
        (37, r"w ~~~ \text{spaced}"),
    ]  # fmt: skip
    assert titles(document) == [(1, "First"), (2, "Second")]
    assert [f.label for f in document.formulas if f.label] == ["sum", "energy"]
    assert "$no$" not in document.text
    assert [location.line for location, _ in document.comments] == [36, 5]
    display = document.formulas[3]
    assert display.locate(display.text.index("y")).line == 9
    assert document.text[slice(*document.prose()[1])] == ", "
    assert document.heading_at(display.start).title == "First"
    assert document.section(document.headings[0])[1] == len(document.text)


def test_an_unclosed_display_spares_the_rest(opened):
    document = opened("$$ a\n\nThis is just some more plain text.\n\n$$b$$\n")
    assert found(document) == [(5, "b")]
    assert document.warnings[0][0].line == 1


UNDELIMITED = r"""A Tail Bound

By Lemma 3 ν̂ ≤ μ + σ√(2 log(1/δ)/n), and a Δ_k <= 2 c_k holds (for 0 < δ < 1).
- |ψ(x)| ≤ K in the i.i.d. case, see §4.2 of my_file and/or the A-side.

\frac{a}{b} \leq 3\exp\left(-t\right)
=c \text{ for all } t.

The margin + 2 = 5 is a fragment, and é is a letter.
"""
BARE = [
    "ν̂ ≤ μ + σ√(2 log(1/δ)/n)", "Δ_k <= 2 c_k", "0 < δ < 1", "|ψ(x)| ≤ K",
    r"\frac{a}{b} \leq 3\exp\left(-t\right) =c \text{ for all } t",
]  # fmt: skip


def test_formulas_without_delimiters(opened):
    document = opened(UNDELIMITED)
    assert found(document) == list(zip([3, 3, 3, 4, 6], BARE, strict=True))
    assert [formula.plain for formula in document.formulas] == [True] * 4 + [False]
    assert titles(document) == [(0, "A Tail Bound")]


def test_the_cells_of_a_table_stay_apart(opened):
    table = "| 1/6 | 2 + 3 = 5 |\n|---|---|\n| 1/3 | x ≤ 4 |\n"
    assert found(opened(table)) == [(1, "1/6"), (1, "2 + 3 = 5"), (3, "1/3"), (3, "x ≤ 4")]


def test_reflowing_at_any_space_changes_no_formula(opened):
    for space in re.finditer(" ", UNDELIMITED):
        text = UNDELIMITED[: space.start()] + "\n" + UNDELIMITED[space.end() :]
        assert [formula for _, formula in found(opened(text))] == BARE, text


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no-break": lambda text: re.sub(r"(?<=\w) ", "\u00a0", text),
    "trailing": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("text", [MARKDOWN, UNDELIMITED + "So Ê ≠ 0."], ids=["marked", "bare"])
def test_the_way_of_saving_changes_nothing(opened, saved, text):
    original, variant = opened(text), opened(saved(text))
    assert (found(variant), titles(variant)) == (found(original), titles(original))


def test_macros_in_markdown(opened):
    text = "\\newcommand{\\half}{\\frac12}\n$$\\def\\sq#1{#1^2}$$\n\nSo $\\sq{x} \\le \\half \\R$."
    assert found(opened(text, macros={"R": "r"})) == [(4, r"x^2 \le \frac12 r")]


def test_restructured_text(opened):
    text = """Title
=====
A stray ` then :math:`a
+ b` and ``:math:`no```::

    :math:`no`

.. math::
   :label: first

   c = d

   e = f

.. code-block:: python

   x = 1

.. :math:`no`

Part
----
.. note:: :math:`g`
"""
    document = opened(text.replace("``:math:`no```", "``x ≤ 1``"), "paper.rst")
    assert found(document) == [(3, "a + b"), (11, "c = d"), (13, "e = f"), (23, "g")]
    assert (document.formulas[1].label, titles(document)) == ("first", [(1, "Title"), (2, "Part")])


def test_trailing_spaces_after_a_math_directive_change_no_word(opened):
    text = "So\n\n.. math::\n\n   y < x\n\nNext\n\n.. math:: z\n\nLast\n"
    words, spaced = (Words(opened(t, "a.rst")).text for t in (text, text.replace("\n", "  \n")))
    assert words == spaced == " so #0 . next #1 . last "


def test_notebook(opened):
    cells = [
        {"cell_type": "code", "source": ["'$no$'"], "outputs": []},
        {"cell_type": "markdown", "metadata": {"source": "$no$"}, "source": ["```\n", "$no$"]},
        {"cell_type": "markdown", "source": ["# Title\n", "$$a\n", "= ε$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    (formula,) = opened(text, "paper.ipynb").formulas
    location = formula.locate(formula.text.index("ε"))
    assert ("03b5" in text.splitlines()[location.line - 1], location.cell) == (True, 3)


def test_latex(opened, tmp_path):
    (tmp_path / "part.tex").write_text("\\subsection{Inner}\n$\\norm[1]{y}$ % $no$\n")
    text = r"""\newcommand{\norm}[2][2]{\|#2\|_{#1}} \def\be{\begin{equation}}
\DeclareMathOperator{\tr}{tr} \let\oldsqrt\sqrt \renewcommand{\sqrt}[1]{\oldsqrt{#1}\,}
\begin{document}
\section*{Outer} 5\% of \$1 \verb|$no$| \\[2pt]
\iffalse $no$ \ifx a \fi $no$ \else $a$ \fi
\begin{verbatim} $no$ \end{verbatim}
\be \norm{x +
z} % a remark
= \tr \sqrt{b} \label{eq:one} \end{equation}
\input{part} \input{absent} $c \text{ if $d$}$
\end{document} $no$
"""
    document = opened(text, "paper.tex")
    display = (
        r"\begin{equation} \|x + z\|_{2} = \operatorname{tr} \sqrt{b} \label{eq:one} \end{equation}"
    )
    assert found(document) == [(5, "a"), (7, display), (2, r"\|y\|_{1}"), (10, r"c \text{ if $d$}")]
    equation, included = document.formulas[1:3]
    assert [equation.locate(equation.text.index(sign)).line for sign in "xz="] == [7, 8, 9]
    assert (equation.label, included.locate().file) == ("eq:one", str(tmp_path / "part.tex"))
    assert titles(document) == [(3, "Outer"), (4, "Inner")]
    assert [(place.line, "absent" in note) for place, note in document.warnings] == [(10, True)]


DOUBLING = "".join(
    f"\\def\\{a}{{\\{b}\\{b}\\{b}\\{b}}}"
    for a, b in zip("ABCDEFGHIJKLMNO", "BCDEFGHIJKLMNOP", strict=True)
)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", b"one\ncaf\xe9", r"a\.md:2: .*not UTF-8"),
        ("a.md", "x".encode("utf-16-le"), "binary or UTF-16"),
        ("a.pdf", "", "must end in"),
        ("a.ipynb", "{\n,", r"a\.ipynb:2: .*not JSON"),
        ("a.ipynb", '{"cells": [1]}', "not a Jupyter notebook"),
        ("a.tex", "\n\\input{a}", r"a\.tex:2: a includes itself"),
        ("a.tex", "\\def\\a{\\a x}\n\\a", r"a\.tex:2: the macro \\a expands without end"),
        ("a.tex", DOUBLING + "\\A", "too much text"),
    ],
)
def test_bad_input(opened, name, content, message):
    with pytest.raises(InputError, match=message):
        opened(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.md: cannot read"):
        read_document(tmp_path / "absent.md")


@pytest.mark.parametrize("name", ["../outside", "link"])
def test_input_stays_inside_the_project(tmp_path, name):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "outside.tex").write_text("$x$")
    (project / "link.tex").symlink_to(tmp_path / "outside.tex")
    (project / "a.tex").write_text(f"\\input{{{name}}}")
    with pytest.raises(InputError, match="outside the project"):
        read_document(project / "a.tex", root=project)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.md", r"~~Let $x > 0$.~~ Let <del>$y$</del> $a ~~b~~ c$.", ["a ~~b~~ c"]),
        ("a.tex", r"\sout{Let $x > 0$.} Let $y$.", ["y"]),
        ("a.tex", r"\NewDocumentCommand{\f}{O{2} m}{#1/#2} $\f{x}\f[3]y$", ["2/x3/y"]),
        ("a.tex", r'\import{ch/}{my one} \input{"ch/my one"}', ["z", "z"]),
    ],
)
def test_struck_text_and_newer_commands(tmp_path, name, text, found):
    (tmp_path / "ch").mkdir()
    (tmp_path / "ch" / "my one.tex").write_text("$z$ ")
    (tmp_path / name).write_text(text)
    assert [formula.text for formula in read_document(tmp_path / name, tmp_path).formulas] == found
