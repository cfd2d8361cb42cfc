"""What the parser reads, what it doubts, and what it refuses."""

import itertools
import random

import pytest
import sympy

import proofs
from proofs.kernel.meaning import core
from proofs.kernel.syntax import read
from proofs.notation.formulas import (
    FormulaError,
    Notation,
    read_formula,
    read_statement,
    spelling,
    whole,
)
from proofs.notation.printer import show


def rows(table):
    return [line.split(" ⇝ ") for line in table.strip().splitlines()]


def meaning(text, notation=None, plain=False):
    links = read_formula(text, notation, plain)
    return core(whole(links, [link.only() for link in links]))


ARITHMETIC = r"""
\sigma^2 M\log M/(8n) ⇝ sigma**2*M*log(M)/(8*n)
\sin 2x + \sin^2 x + \log_2 n + \log\log n ⇝ sin(2*x) + sin(x)**2 + log(n, 2) + log(log(n))
12{,}800 + 120\,000 + 200,000 + 2{,}5 + .5 ⇝ 12800 + 120000 + 200000 + 2.5 + 0.5
6 = 3 \times 2 = 3! ⇝ 6 == 3*2 == factorial(3)
0. 482 + #n# + \bar y_{i \bullet} ⇝ 0.482 + n + bar_y_ibullet
a = b ~~~ c > 0 ⇝ a == b and c > 0
3!=6 ⇝ factorial(3) == 6
x != 0 ⇝ x != 0
B√(2 log(1/δ)/N) ≥ x⁻¹ + x₁₂ + 2ⁿ⁺¹ ⇝ B*sqrt(2*log(1/delta)/N) >= x**-1 + x_12 + 2**(n + 1)
sqrt(x) <= 2*exp(-x**2/2) + 1e-3 ⇝ sqrt(x) <= 2*exp(-x**2/2) + 0.001
2½ + 10^10 + 𝑥 ⇝ 2 + 1/2 + 10**10 + x
||a|-|b|| \le |a||b| ⇝ Abs(Abs(a) - Abs(b)) <= Abs(a)*Abs(b)
\max(1,100) + \min\{a,b\} ⇝ Max(1, 100) + Min(a, b)
\int_1^2 \frac{dx}{1+x} + 1 ⇝ Integral(1/(1 + x), (x, 1, 2)) + 1
\int_0^1\int_0^y xy\,dx\,\mathrm{d}y ⇝ Integral(x*y, (x, 0, y), (y, 0, 1))
\int_{-\infty}^\infty e^{-x^2} dx ⇝ Integral(exp(-x**2), (x, -oo, oo))
\frac{\partial (Y - b_{1}X)^{2}}{\partial b_{1}} ⇝ Derivative((Y - b_1*X)**2, b_1)
\lim_{n\to\infty} (1+1/n)^n = e ⇝ Limit((1 + 1/n)**n, (n, oo)) == E
\sum_{i=1}^n a_i + b_i ⇝ Sum(a[i] + b[i], (i, 1, n))
\sum_{i=1}^n a_i - 2\sum_{1\le j\le n} b_j ⇝ Sum(a[i], (i, 1, n)) - 2*Sum(b[j], (j, 1, n))
x_1 + x_2 + \dots + x_n ⇝ Sum(x[i], (i, 1, n))
\sqrt[4]{x} + \lfloor \log n\rfloor + \Gamma(a) ⇝ x**(1/4) + floor(log(n)) + gamma(a)
p_1(1-p_1) + g(n) + {f_i}(x) ⇝ p_1*(1 - p_1) + g(n) + f_i(x)
E = mc^2 ⇝ E_ == m*c**2
x \approx 10.4570 ⇝ Approx(x, 10.457, 0.00005)
x \approx 36.8\% ⇝ Approx(x, 36.8/100, 0.0005)
x \approx -2.5\times10^{-3} ⇝ Approx(x, -2.5*10**-3, 0.00005)
a=b \text{ for } x>0 \\ c=d ⇝ Implies(x > 0, a == b) and c == d
a<b \iff c<d \text{ for } x>0 ⇝ Implies(x > 0, Equivalent(a < b, c < d))
\Sigma_{i=1}^n i ⇝ Sum(i, (i, 1, n))
2\mleft(x^{} + y_{}\mright) ⇝ 2*(x + y)
C,c>0 ⇝ C > 0 and c > 0
k=1,\ldots,M ⇝ k in Between(1, M)
x\in(0,1] ⇝ 0 < x <= 1
\log y\le y \text{ for all } y>0 ⇝ ForAll(Implies(y > 0, log(y) <= y), y)
a \le b ⟺ c \not= d ⇝ Equivalent(a <= b, c != d)
a &=& b \\ &\le& c \nonumber \\ -x &=& y ⇝ a == b and b <= c and -x == y
a &= b \\ &= c \quad (3) \\ &\quad + d ⇝ a == b == c + d
a &= b & c &= d ⇝ a == b and c == d
a \overset{(i)}{\le} \underbrace{b+c}_{=0} \textcolor{red}{x} ⇝ a <= (b + c)*x
\begin{cases} 1 &\text{if } x>0 \\ 0 &\text{else} \end{cases} ⇝ Piecewise((1, x > 0), (0, True))
"""


@pytest.mark.parametrize(("text", "expected"), rows(ARITHMETIC))
def test_arithmetic(text, expected):
    assert core(read_statement(text, sort="?")) is core(read(expected, "?"))


IN_A_DOCUMENT = r"""
a &= b && \text{by Jensen} \\ &= c \quad (\text{as seen}) \\ &\quad + d ⇝ a == b == c + d
a>1 \iff b>1 \implies c>1 ⇝ Equivalent(a > 1, b > 1) and Implies(b > 1, c > 1)
a = b \quad -1<x<1 ⇝ a == b and -1 < x and x < 1
\sqrt[3]{-8} = \sqrt[3]{x} ⇝ -8**(1/3) == x**(1/3)
"""


@pytest.mark.parametrize(("text", "expected"), rows(IN_A_DOCUMENT))
def test_a_formula_in_a_document(text, expected):
    assert meaning(text) is core(read(expected))


AMBIGUOUS = r"""
a/bc ⇝ a/b*c ⇝ a/(b*c)
\log M/n ⇝ log(M)/n ⇝ log(M/n)
\log 2x ⇝ log(2)*x ⇝ log(2*x)
\cos(w)^2 ⇝ cos(w)**2 ⇝ cos(w**2)
\sin(n+1)x ⇝ sin(n + 1)*x ⇝ sin((n + 1)*x)
|a|b|c| ⇝ Abs(a)*b*Abs(c) ⇝ Abs(a*Abs(b)*c)
2\frac{1}{2} ⇝ 2*(1/2) ⇝ 2 + 1/2
x^23 ⇝ x**2*3 ⇝ x**23
e^-2x ⇝ exp(-2)*x ⇝ exp(-2*x)
2e-3 ⇝ 2*E - 3 ⇝ 0.002
\lg n ⇝ log(n, 2) ⇝ log(n, 10)
a(b+c) ⇝ a*(b + c) ⇝ a(b + c)
\prod_{i=1}^n i b ⇝ Product(i*b, (i, 1, n)) ⇝ Product(i, (i, 1, n))*b
"""


@pytest.mark.parametrize("row", rows(AMBIGUOUS))
def test_every_reading_is_returned(row):
    (link,) = read_formula(row[0])
    assert [reading.term for reading in link.readings] == [read(text, "v") for text in row[1:]]


REFUSED = r"""
(a + b = c ⇝ unbalanced
a = \foo b ⇝ foo
x^2^3 = 1 ⇝ double superscript
2{a+b} = c ⇝ braces do not print
a = b + ⇝ operand is missing
1 2 = 3 ⇝ side by side
a = b = c \pmod n ⇝ congruences
1:2 = 2:4 ⇝ cannot be read
a &= b \\ & (c+d) ⇝ cannot be read
a = b \quad x > 0 \\ + c ⇝ runs on
a = b \quad\text{but not if}\quad c = d ⇝ one statement
a=1 \text{ if } x>0 \text{ and } a=2 \text{ if } x<0 ⇝ one statement
1+2+\dots+2^n = x ⇝ dotted
x = a \pm b ⇝ plus minus
P(A) \le 1 ⇝ no arithmetic meaning
x^\top y = 0 ⇝ transpose
\int_0^1 x = 1 ⇝ differential
\frac{\partial}{\partial \sigma^2} \sigma^4 = 1 ⇝ if it is by a power of sigma
\frac{\partial^2}{\partial x} x^4 = 1 ⇝ order 2 above the line and 1 below$
\frac{\partial}{\partial (\sigma^2)} \sigma^4 = 1 ⇝ by a variable, not by an expression
\frac{d}{d(x^2)} x^4 = 1 ⇝ by a variable, not by an expression
\frac{d}{d \ln x} x = 1 ⇝ by a variable, not by an expression
a + b ⇝ a relation
\, ⇝ empty
"""


@pytest.mark.parametrize(("text", "reason"), rows(REFUSED))
def test_refusals(text, reason):
    with pytest.raises(proofs.NotationError, match=reason):
        proofs.parse(text)


@pytest.mark.parametrize(
    "text",
    ["(" * 5000 + "x" + ")" * 5000, "\\log " * 3000 + "x", "x+" * 20_000, "1/2n+" * 3000 + "1"],
    ids=["brackets", "functions", "length", "doubts"],
)
def test_limits(text):
    with pytest.raises(FormulaError, match=r"deep|at most|too many"):
        read_statement(text, sort="v")


# The spellings in one row mean the same, and no two rows do.
RESPELLINGS = r"""
P(|X|>\epsilon) ⇝ \mathbb{P}\left[\left|X\right| > ϵ\right]
P(|X|>\delta) ⇝ \Pr\{\lvert X\rvert>\delta\} ⇝ ℙ(|X| > δ)
P(|X|\ge\epsilon)
P(|X|>\epsilon \mid Y) ⇝ P(|X|>\epsilon | Y)
H(X,Y\mid Z) ⇝ H(X, Y | Z)
H(X\mid Y,Z)
I(V;Z)
I(V,Z)
D(P\Vert Q) ⇝ D(P||Q) ⇝ D(P \| Q) ⇝ D(P‖Q) ⇝ D({P \mid\mid Q})
D(Q\Vert P)
E_j[X^2] ⇝ \mathbb{E}_{j}\left(X^{2}\right) ⇝ {\mathbb{E}}_j X^2
E_k[X^2]
\mathbb{E}_{S\sim D^m}[L(S)] ⇝ E_{T \sim D^{m}} L(T)
\mathbb{E}_{S\sim D}[L(S)]
\sup_{A\in\mathcal A}|P_n(A)| ⇝ \sup\limits_{B \in {\cal A}} \left|P_{n}(B)\right|
\inf_{A\in\mathcal A}|P_n(A)|
\sum_j^M x_j ⇝ \sum^{M}_{k} x_{k}
\sum_j^T x_j
\sum_{j\in M} x_j
\mathbf 1\{x\in A\} ⇝ 1[x \in A] ⇝ \mathbb{1}_{\{x\in A\}} ⇝ \mathbb{I}(x∈A)
\mathbf 1\{x\notin A\} ⇝ 1[x \not\in A]
\hat E(\hat f) ⇝ Ê(f̂) ⇝ \widehat{E}(\hat{f})
\hat E(\tilde f) ⇝ Ê(f̃)
P_n(A^*) ⇝ P_n(A^{\ast}) ⇝ P_n(A^\star)
g'(n) ⇝ g^{\prime}(n) ⇝ g′(n)
g(n)
A(S_j^i)(x) ⇝ A(S^i_j)(x)
E_{\text{in}}(h) ⇝ E_{in}(h) ⇝ E_\mathrm{in}(h) ⇝ E_{\rm in}(h)
\{x\in C : x>0\} ⇝ \{y \in C \mid y > 0\}
\|x\|_2 ⇝ ||x||_2 ⇝ \left\lVert x\right\rVert_{2}
\|x\|_1
n=O(d)
n=o(d)
x \approx 0.33
x \approx 0.330
x \approx 2y
"""


def test_a_respelling_keeps_the_term_and_a_change_does_not():
    groups = [{meaning(text) for text in row} for row in rows(RESPELLINGS)]
    assert [
        row for row, terms in zip(rows(RESPELLINGS), groups, strict=True) if len(terms) > 1
    ] == []
    assert all(a != b for a, b in itertools.combinations(groups, 2))


@pytest.mark.parametrize("declared", ["epsilon", "varepsilon", "eps", "ε", r"\epsilon"])
@pytest.mark.parametrize("typed", [r"\epsilon", r"\varepsilon", "ϵ", "ε"])
def test_every_epsilon_is_the_declared_one(declared, typed):
    assert proofs.parse(f"{typed} > 0", [declared])[0].lhs == sympy.Symbol(declared)


def test_the_spelling_of_an_unreadable_formula():
    assert spelling(r"\foo\left(x\right) \leq 2") == spelling(r"\foo (x)&≤2")
    assert spelling(r"\foo(x) \leq 2") != spelling(r"\foo(x) < 2")


def test_a_d_that_is_a_letter_makes_no_derivative():
    for text, variables in ((r"\frac{d}{d(d + 1)}", []), (r"\frac{d}{d(n + 1)}", ["d", "n"])):
        assert read_statement(text, Notation(variables), "v").op == "div"


def test_declared_names():
    notation = Notation(["p_hat", "SE", "z", "e", "x1", "lambda_"], functions=["q"])
    term = read_statement(r"\hat p + zSE + e x_1 + q(1-\lambda)", notation, "v")
    assert show(term) == "p_hat + z*SE + e*x1 + q(1 - lambda_)"
    assert show(read_statement(r"2SE_{\hat p}", Notation(["SE_hat_p"]), "v")) == "2*SE_hat_p"
    with pytest.raises(proofs.NotationError, match="one letter"):
        proofs.parse(r"\epsilon > 0", ["epsilon", "varepsilon"])


def test_a_table_of_notation():
    table = {
        r"E_{\text{in}}(h)": read("nu", "v"),
        "P_n(#A)": read("share(A)", "v"),
        "L_{D_#i}(#h)": read("risk(i, h)", "v"),
        r"\sup_{A\in\mathcal A}|P_n(A)-P(A)|": read("gap", "v"),
    }
    text = r"E_{in}(h) + P_n(1-\hat A) + \sum_{k=1}^T L_{D_k}(g) + \sup_{B\in\cal A}|P_n(B)-P(B)|"
    (link,) = read_formula(text, Notation(table=table))
    expected = "nu + share(1 - hat_A) + Sum(risk(k, g), (k, 1, T)) + gap"
    assert show(link.only()) == expected
    assert not link.readings[0].opaque
    assert show(meaning("E_{in}(g)", Notation(table=table))) == "E_in(g)"


def test_links_keep_their_places_and_fail_alone():
    text = r"a + 1 \le {\bf b} = \foo, \quad 0<x"
    first, second, third = read_formula(text)
    assert [text[slice(*span)] for span in (first.left, first.right)] == ["a + 1", r"{\bf b}"]
    assert first.readings[0].opaque == {"bf_b"}
    assert text[second.error.offset :].startswith(r"\foo")
    assert (third.clause, third.joint, show(third.only())) == (1, "gap", "0 < x")


def test_parse_evaluates_nothing_and_uses_the_given_symbols():
    x = sympy.Symbol("x", positive=True)
    first, second = proofs.parse("$0 < x/x = 1$", [x])
    assert (type(first), type(second), second.free_symbols) == (sympy.Lt, sympy.Eq, {x})


def test_dollars_in_statements():
    result = proofs.prove(
        r"$\frac{1}{\varepsilon} \ge 4$", given=["0 < eps", r"$\epsilon\le\frac12$"]
    )
    assert (result.verdict, set(result.counterexample)) == ("refuted", {"eps"})
    with pytest.raises(proofs.NotationError, match="ambiguous"):
        proofs.prove("$1/2n > 0$")
    with pytest.raises(proofs.NotationError, match="use one name"):
        proofs.prove("eps > 0", given=[r"$\epsilon > 1$"])


def test_any_string_of_tokens_is_read_or_refused():
    words = r"""x y d e E P f 1 20 , . ( ) [ ] { } \{ \} | \| ^ _ + - / = < ! ' & \\ \quad \frac
    \sum \int \max \log \hat \dots \in \sim \text{if} \text{a~b} \left \right \sqrt √ ² % : ;
    \lim \to \partial \begin{cases} \end{cases} \forall \not \infty \mathbb \choose #""".split()  # noqa: SIM905
    generator, read_count = random.Random(4), 0
    for _ in range(4000):
        text = " ".join(generator.choices(words, k=generator.randint(1, 7)))
        try:
            read_statement(text, sort="?")
            read_count += 1
        except FormulaError as error:
            assert 0 <= error.offset <= len(text)
    assert read_count > 100
