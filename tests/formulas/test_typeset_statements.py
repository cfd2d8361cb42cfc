"""A statement between `$` signs gets the meaning that it has on paper, or is refused."""

import pytest
import sympy

import proofs
from proofs.notation.formulas import read_statement
from proofs.notation.printer import show


def rows(table):
    return [line.split(" ⇝ ") for line in table.strip().splitlines()]


# The verdict, the claim, then the hypotheses. `n` is an integer and `f` a function.
VERDICTS = r"""
refuted ⇝ $\forall x: x > 0$ ⇝ x == 1
refuted ⇝ $x^2 \ge x \text{ for all } x > 0$ ⇝ x >= 1
proved ⇝ $\forall n: n^2 \ge n$
refuted ⇝ $\forall t: t^2 \ge t$
proved ⇝ $f(1) \ge 0$ ⇝ $\forall x: f(x) \ge 0$
proved ⇝ $f(1) \ge 0$ ⇝ $f(x) \ge 0 \text{ for } x > 0$
refuted ⇝ $x^2 > 100 \text{ for } x = 1 \text{ and } x = 2$
refuted ⇝ $x^2 > 1 \text{ for } x = 1, x = 2$
proved ⇝ $x^2 < 5 \text{ for } x = 1, x = 2$
proved ⇝ $\sum_{i=1}^2 x_i = x_1 + x_2$
proved ⇝ $x_1 + x_2 = 1$ ⇝ $\sum_{i=1}^2 x_i = 1$
proved ⇝ $x_1 > 0$ ⇝ $x_i > 0 \text{ for } i = 1, \dots, 3$
proved ⇝ $x>1 \iff x-1>0 \implies x>0$
proved ⇝ $x^2 \ge x \quad (x \ge 1)$
proved ⇝ $\sum_{0 < i < 2.5} i = 3$
proved ⇝ $\sum_{0 \le i < n} 1 = n$ ⇝ n >= 1
proved ⇝ $2 = \begin{cases} 2 & x = 1, x = 2 \\ 0 & \text{otherwise} \end{cases}$ ⇝ x == 1
proved ⇝ $\sqrt[3]{-8} = -2$
proved ⇝ $\sqrt[3]{x} < 0$ ⇝ x < 0
proved ⇝ $\sqrt[3]{x} \ge 1$ ⇝ x >= 1
proved ⇝ $\sqrt[n]{x} > 0$ ⇝ x > 0 ⇝ n >= 1
"""


@pytest.mark.parametrize("row", rows(VERDICTS), ids=lambda row: row[1])
def test_verdicts(row):
    verdict, claim, *given = row
    assert proofs.prove(claim, given, integers=["n"], functions=["f"]).verdict == verdict


MEANINGS = r"""
(\forall t: t > a) \iff t > a ⇝ Equivalent(ForAll(t > a, t), t > a)
(\forall t > 0: a \le t) \implies a \le 0 ⇝ Implies(ForAll(Implies(t > 0, a <= t), t), a <= 0)
a \le 0 \implies \forall t > 0: a \le t ⇝ Implies(a <= 0, ForAll(Implies(t > 0, a <= t), t))
a \le t \text{ for all } t > 0 ⇝ ForAll(Implies(t > 0, a <= t), t)
a \le t, \quad \forall t \in (0, 1] ⇝ ForAll(Implies(0 < t <= 1, a <= t), t)
a \le t \quad (\text{for all } t) ⇝ ForAll(a <= t, t)
\forall x, y > 0, xy > 0 ⇝ ForAll(Implies(x > 0 and y > 0, x*y > 0), y, x)
\forall x\, (x > 1 \implies x > 0) ⇝ ForAll(Implies(x > 1, x > 0), x)
\forall x \text{ with } |x| < a: x < a ⇝ ForAll(Implies(Abs(x) < a, x < a), x)
\forall x\ \exists y > 0: y > x ⇝ ForAll(Exists(y > 0 and y > x, y), x)
\exists x \text{ such that } x > a ⇝ Exists(x > a, x)
\forall i: x_i > x_0 ⇝ ForAll(x[i] > x[0], i)
\text{if } x > 1 \text{ then } x > 0 ⇝ Implies(x > 1, x > 0)
x < 1 \text{ for } x > 0 \text{ and } x < 1 ⇝ Implies(x > 0 and x < 1, x < 1)
x > 4 \text{ for } x \ge 2 \lor x \le -2 ⇝ Implies(x >= 2 or x <= -2, x > 4)
a>0 \Leftarrow b>0 \Leftarrow c>0 ⇝ Implies(b > 0, a > 0) and Implies(c > 0, b > 0)
(a>0 \implies b>0) \implies c>0 ⇝ Implies(Implies(a > 0, b > 0), c > 0)
(a>0 \lor b>0), c>0 ⇝ (a > 0 or b > 0) and c > 0
\neg(a>0) \lor b>0 \land c>0 ⇝ not (a > 0) or (b > 0 and c > 0)
x_n \le \max_{i=1}^n x_i ⇝ x[n] <= Sup(x[i], (i, 1, n))
x_{n+1} = x_n + x_{\max} ⇝ x[n + 1] == x[n] + x_max
\sum_{i=1}^n a_{ij} = a_{1j} + a_{jj} ⇝ Sum(a[i][j], (i, 1, n)) == a[1][j] + a[j][j]
\sum_{i=1}^n E_{\text{in}} = 1 ⇝ Sum(E_in, (i, 1, n)) == 1
\int_0^1 a_{st}\,dt = 0 ⇝ Integral(a[s][t], (t, 0, 1)) == 0
"""


@pytest.mark.parametrize(("text", "expected"), rows(MEANINGS))
def test_meanings(text, expected):
    assert show(read_statement(text)) == expected


def test_a_bound_subscript_is_an_index_though_its_name_is_in_use():
    with pytest.raises(proofs.NotationError, match="x_t is a variable of its own"):
        proofs.prove(r"$\int_0^1 x_t\,dt = x_t$", ["x_t >= 0"])


def test_an_indexed_base_takes_its_subscripts_as_indices():
    x = sympy.IndexedBase("x")
    assert proofs.prove("$x_1 > 0$", [x[1] > 1]).verdict == "proved"


def test_a_long_list_of_conditions_is_refused():
    conditions = ",".join(f"y_{{{k}}} > 0" for k in range(1000))
    with pytest.raises(proofs.NotationError, match="at most 40 conditions"):
        read_statement(r"x > 0 \text{ if } " + conditions)


# The reason, the claim, then the hypotheses.
REFUSED = r"""
separate cases ⇝ $x^2 \ge 400 \text{ for } x \ge 2, x \le -2$
separate cases ⇝ $x > a \text{ if } x \ge a \text{ and } x \le -a$
separate cases ⇝ $x > y \text{ for } x = 1, y = 2 \text{ and } x = 2, y = 1$
separate cases ⇝ $x > 9 \quad (|x| < 1, |x| > 2)$
one side of the arrow ⇝ $a \le 0 \iff a \le t \text{ for all } t > 0$
one side of the arrow ⇝ $\forall t > 0: a \le t \implies a \le 0$
cannot be told; name them ⇝ $\forall x < y: e^x < e^y$
put a colon ⇝ $\forall x > 0, y > 0, xy > 0$
order of these quantifiers ⇝ $\exists y: y > x \text{ for all } x$
one part or all ⇝ $\forall x: x^2 \ge 0; x > 0$
one chain of arrows or two ⇝ $a>0 \implies b>0, c>0 \implies d>0$
two readings ⇝ $x = 1, x = 2 \text{ or } x = 3$
`where` does not ⇝ y == 4 ⇝ $y = x^2 \text{ where } x = 2$
`so` does not ⇝ $x > 1 \text{ so } x > 0$
condition or a second statement ⇝ $x^2 \ge x, \quad x \ge 1$
condition or a second statement ⇝ $x^2 < 1 \quad -1 < x < 1$
every t or of a given one ⇝ a <= 0 ⇝ $a \le t \text{ for } t > 0$
cannot be told; name them ⇝ $a < x \text{ for all } x > 0, \text{ and } a^2 > 0$
a relation is no argument ⇝ $x^2 \ge x \; (x \ge 1)$
one value each ⇝ $a, b = 1, 2$
a set or brackets ⇝ $\{a + 1\} \subset A$
one index or two ⇝ $\sum_{j=1}^2 a_{2j} = a_{21} + a_{22}$
note would not be read ⇝ $a \overset{\text{mod two}}{=} b$
or an indicator ⇝ $x^2 \ge 1 \; (x \ge 1)$
may separate two relations ⇝ $x^2 > 1 \; x > 1$
needs a relation ⇝ $x > 0 \text{ if } x$
words would not be read ⇝ $(-1)^n = 1 \quad \text{for even } n$
words would not be read ⇝ $(-1)^n = 1 \qquad (\text{even } n)$
words have no ⇝ $(-1)^n = 1 \text{ for even } n$
note would not be read ⇝ $x^2 \overset{x > 1}{>} x$
note would not be read ⇝ $(-1)^n = 1 \tag{n even}$
note would not be read ⇝ $0 \le n % 2$
indices or a word ⇝ $\sum_{k=1}^n a_{ijk} = n a_{ijk}$
indices or a word ⇝ $\sum_{i=1}^n a_{in} = n a_{in}$
indices or a word ⇝ $\int_0^1 a_{rst}\,dt = a_{rst}$
numbers of indices ⇝ $\sum_{j=1}^2 a_{1j} = a_{11} + a_{12}$
alone and with an index ⇝ $x = \sum_{i=1}^n x_i$
also one of the x ⇝ $\frac{\partial}{\partial x_1} (x_1 + \sum_{i=1}^2 x_i) = 1$
variable of its own ⇝ $\sum_{i=1}^2 x_i > 0$ ⇝ $x_1 > 0$ ⇝ $x_2 > 0$
variable of its own ⇝ x[1] > 0 ⇝ $x_1 > 0$
variable of its own ⇝ x_1 + x_2 == 1 ⇝ $\sum_{i=1}^2 x_i = 1$
placed in two ways ⇝ $x^* = x_*$
placed in two ways ⇝ $a_{ij} = a_{i,j}$
would be one letter ⇝ $\phi = \varphi$
would be one letter ⇝ $ϵ = ε$
would be one letter ⇝ $\mathcal{A} = \mathscr{A}$
a part of x ⇝ $x^+ \ge 0$
ambiguous ⇝ $\sin(n+1)x = 0$
"""


@pytest.mark.parametrize("row", rows(REFUSED), ids=lambda row: row[1])
def test_refusals(row):
    reason, claim, *given = row
    with pytest.raises(proofs.NotationError, match=reason):
        proofs.prove(claim, given)


def test_a_subscript_is_the_index_that_python_text_wrote():
    assert proofs.prove("$x_1 > 0$", ["x[1] > 0"]).verdict == "proved"
