"""Hoeffding's inequality, the union bound over a finite class, and the sample sizes they give."""

from sympy import Abs, Equivalent, Function, Sum, binomial, ceiling, exp, log, sqrt, symbols

from proofs import (
    IID,
    Approx,
    Between,
    Derivation,
    Exists,
    Expectation,
    ForAll,
    Implies,
    Indicator,
    Law,
    Probability,
)  # fmt: skip
from proofs.library import Hoeffding

N, M, eps, delta, mu, nu, mean, low, high = symbols("N M epsilon delta mu nu mean low high")
S, D, x, i, k, h, g = symbols("S D x i k h g")
z, f, predict, E_in, E_out, needed, chance = symbols(
    "z f predict E_in E_out needed chance", cls=Function
)

doc = Derivation("hoeffding.md", integers=[N, M], random=[S, g])
doc.assume(lambda: N >= 1, lambda: eps > 0)
doc.define(mean, lambda: Sum(z(S[i]), (i, 1, N)) / N)
doc.define(mu, lambda: Expectation(z(x), (x, D)))
doc.define(E_in, lambda h: Sum(Indicator(predict(h, S[i]) != f(S[i])), (i, 1, N)) / N)
doc.define(E_out, lambda h: Probability(predict(h, x) != f(x), (x, D)))
doc.define(needed, lambda eps, delta, M: 1 / (2 * eps**2) * log(2 * M / delta))

with doc.section("An independent sample"):
    doc.assume(lambda: Law(S) == IID(D, N), name="independent")

    with doc.section("The inequality"):
        doc.assume(lambda: ForAll(0 <= z(x) <= 1, x), name="range")
        doc.step(
            "inequality",
            lambda: Probability(Abs(mean - mu) > eps) <= 2 * exp(-2 * eps**2 * N),
            by=lambda: Hoeffding(f=lambda x: z(x), a=0, b=1, n=N, t=eps),
        )

    with doc.section("Other bounded ranges"):
        doc.assume(lambda: low < high, lambda: ForAll(low <= z(x) <= high, x), name="other range")
        doc.erratum(
            "universal",
            written=lambda: Probability(Abs(mean - mu) > eps) <= 2 * exp(-2 * eps**2 * N),
            corrected=lambda: (
                Probability(Abs(mean - mu) > eps) <= 2 * exp(-2 * eps**2 * N / (high - low) ** 2)
            ),
            by=lambda: Hoeffding(f=lambda x: z(x), a=low, b=high, n=N, t=eps),
            point={
                N: 1,
                eps: 4,
                low: 0,
                high: 10,
                D: "Uniform({0, 1})",
                z: "Lambda(x, 10 * Indicator(x == 1))",
            },
            note="The same right side serves every distribution on [0, 1], not every bounded one.",
        )

    doc.step(
        "fixed-h",
        lambda: Probability(Abs(E_in(h) - E_out(h)) > eps) <= 2 * exp(-2 * eps**2 * N),
        by=lambda: Hoeffding(f=lambda x: Indicator(predict(h, x) != f(x)), a=0, b=1, n=N, t=eps),
    )

    with doc.section("Accuracy and confidence"):
        doc.define(delta, lambda: 2 * exp(-2 * eps**2 * N))
        doc.step("complement", lambda: Probability(Abs(E_in(h) - E_out(h)) <= eps) >= 1 - delta)
        doc.step("solve-eps", lambda: eps == sqrt(1 / (2 * N) * log(2 / delta)))
        doc.step(
            "interval",
            lambda: Equivalent(
                Abs(E_in(h) - E_out(h)) <= eps, E_in(h) - eps <= E_out(h) <= E_in(h) + eps
            ),
        )

    with doc.section("The final hypothesis"):
        doc.assume(lambda: M >= 1)
        doc.assume(lambda: g in Between(1, M), name="finite class")
        doc.step(
            "union-steps",
            lambda: (
                Probability(Abs(E_in(g) - E_out(g)) > eps)
                <= Sum(Probability(Abs(E_in(k) - E_out(k)) > eps), (k, 1, M))
                <= Sum(2 * exp(-2 * eps**2 * N), (k, 1, M))
            ),
        )
        doc.step(
            "union",
            lambda: Probability(Abs(E_in(g) - E_out(g)) > eps) <= 2 * M * exp(-2 * eps**2 * N),
        )
        doc.assume(lambda: 0 < delta < 1)
        doc.assume(lambda: N >= needed(eps, delta, M), name="enough data")
        doc.step("guarantee", lambda: Probability(Abs(E_in(g) - E_out(g)) <= eps) >= 1 - delta)

with doc.section("Solving for the accuracy"):
    doc.assume(lambda: 0 < delta < 1)
    doc.step(
        "solve-eps-back", lambda: 2 * exp(-2 * sqrt(1 / (2 * N) * log(2 / delta)) ** 2 * N) == delta
    )
    doc.step("n-exists", lambda: Exists(N >= 1 and 2 * exp(-2 * eps**2 * N) <= delta, N))

with doc.section("Marbles"):
    doc.assume(lambda: N == 10)
    doc.assume(lambda: Law(S) == IID(D, N), lambda: ForAll(0 <= z(x) <= 1, x), name="draws")
    doc.assume(lambda: mu == 0.4)
    doc.define(nu, lambda: mean)
    doc.step("marble-event", lambda: Implies(nu <= 0.1, Abs(nu - mu) >= 0.3))
    doc.step(
        "marble-bound",
        lambda: Probability(Abs(nu - mu) > 0.3) <= 2 * exp(-2 * 0.3**2 * 10),
        by=lambda: Hoeffding(f=lambda x: z(x), a=0, b=1, n=N, t=0.3),
    )
    doc.step("marble-value", lambda: 2 * exp(-2 * 0.3**2 * 10) == 2 * exp(-1.8) == Approx(0.33))
    doc.step("marble-percent", lambda: Approx(100 * 2 * exp(-1.8), 33))
    doc.step(
        "marble-answer",
        lambda: Probability(nu <= 0.1) <= Probability(Abs(nu - mu) >= 0.3) <= 2 * exp(-1.8),
        by=lambda: Hoeffding(f=lambda x: z(x), a=0, b=1, n=N, t=0.3),
    )

with doc.section("Marbles, counted exactly"):
    doc.define(chance, lambda k: binomial(10, k) * 0.4**k * 0.6 ** (10 - k))
    doc.step(
        "marble-exact",
        lambda: Approx(Sum(chance(k) * Indicator(k / 10 <= 0.1), (k, 0, 10)), 0.04636),
    )
    doc.erratum(
        "marble-strict-event",
        written=lambda: (
            Sum(chance(k) * Indicator(k / 10 <= 0.1), (k, 0, 10))
            <= Sum(chance(k) * Indicator(Abs(k / 10 - 0.4) > 0.3), (k, 0, 10))
        ),
        corrected=lambda: (
            Sum(chance(k) * Indicator(k / 10 <= 0.1), (k, 0, 10))
            <= Sum(chance(k) * Indicator(Abs(k / 10 - 0.4) >= 0.3), (k, 0, 10))
        ),
        note="The strict event leaves out a sample mean of exactly 0.1. The answer survives.",
    )

with doc.section("How much data", starts="how much data"):
    doc.assume(lambda: M >= 1, lambda: 0 < delta < 1)
    doc.step(
        "sample-size",
        lambda: Equivalent(2 * M * exp(-2 * eps**2 * N) <= delta, N >= needed(eps, delta, M)),
    )
    with doc.example("100 hypotheses", {eps: "0.1", delta: "0.05", M: 100}):
        doc.step(
            "ex1-exact",
            lambda: needed(eps, delta, M) == 1 / (2 * 0.1**2) * log(200 / 0.05) == 50 * log(4000),
        )
        doc.step("ex1-log", lambda: Approx(log(4000), 8.29))
        doc.step("ex1-approx", lambda: Approx(50 * 8.29, 415) and Approx(50 * log(4000), 415))
        doc.step("ex1-suffices", lambda: 2 * M * exp(-2 * eps**2 * 415) <= delta)
        doc.step("ex1-least", lambda: ceiling(needed(eps, delta, M)) == 415)
    doc.step("halving", lambda: needed(eps / 2, delta, M) == 4 * needed(eps, delta, M))
    doc.step(
        "log-scaling",
        lambda: needed(eps, delta, M) == (log(2) + log(M) + log(1 / delta)) / (2 * eps**2),
    )
    with doc.example("1000 hypotheses", {eps: "0.05", delta: "0.01", M: 1000}):
        doc.step(
            "ex2-exact",
            lambda: (
                1 / (2 * eps**2) * log(2 * M / delta)
                == 1 / 0.005 * log(2000 / 0.01)
                == 200 * log(200000)
            ),
        )
        doc.step("ex2-log", lambda: Approx(log(200000), 12.2))
        doc.step("ex2-product", lambda: 200 * 12.2 == 2440)
        doc.step("ex2-digits", lambda: Approx(200 * log(200000), 2440, digits=3))
        doc.erratum(
            "ex2-2440",
            written=lambda: 2440 >= needed(eps, delta, M),
            corrected=lambda: ceiling(needed(eps, delta, M)) == 2442,
            note="The threshold is 2441.2, so 2440 examples are too few.",
        )
        doc.step("ex2-too-few", lambda: 2 * M * exp(-2 * eps**2 * 2440) > delta)
        doc.step("ex2-suffices", lambda: 2500 >= needed(eps, delta, M))

# Where the document says it. Whatever is not named here is tied to its own formula.
doc.notation(
    {r"z_{#i}": lambda: z(S[i]), r"\mathbb{E}_{z \sim p(z)}[z]": mu, "h(#x)": lambda: predict(h, x)}
)
doc.unstated(mean, needed, lambda: N >= 1, lambda: M >= 1, lambda: delta < 1, "other range")
doc.unstated("union-steps", "enough data", "guarantee", "solve-eps-back", "marble-exact")
doc.unstated("ex1-least", "ex2-digits", "ex2-too-few", "draws", chance, "marble-answer.2")
doc.tie(lambda: delta > 0, "{}")
doc.tie("independent", "iid ~ $z_1$", "$N$ iid|iid ... $[0,1]$")
doc.tie("range", r"$0 \le z_i \le 1$", "(in|within|between) $[0,1]$")
doc.restated(mean, r"(mean|average) ... ($\frac1N \sum_i z_i$|$\frac1N \sum z_i$)")
doc.tie("definition of mu", "(true|population) mean|expectation")
doc.restated("inequality", r"more than $\epsilon$", "at most {}", "exponentially ... $N$")
doc.tie("universal", "(any|every|each|all) (bounded|distribution* ... $[0,1]$)")
doc.tie(
    E_in,
    r"$z_i = \mathbf{1}[h(\mathbf x_i) \ne f(\mathbf x_i)]$",
    r"$\frac1N \sum_i z_i = E_{\text{in}}(h)$",
)
doc.tie(E_out, r"$\mathbb{E}_z[z] = E_{\text{out}}(h)$")
doc.restated(
    "fixed-h", "fixed hypothes*", "fixed hypothes*", "fixed ... before", "fixed ... before"
)
doc.restated("complement", "{}", r"confidence ~ $1 - \delta$", r"confidence ~ $1 - \delta$")
doc.tie(
    "interval",
    r"$E_{\text{in}}(h) - \epsilon \le E_{\text{out}}(h) \le E_{\text{in}}(h) + \epsilon$",
    r"at least $1 - \delta$",
)
doc.tie("n-exists", "$N$ ... enough|sufficiently large $N$")
doc.tie(
    "finite class", r"$\mathcal H = \{h_1, \dots, h_M\}$", r"$M = |\mathcal H|$", "$M$ hypotheses"
)
doc.tie(nu, r"$\nu$ ~ sample mean")
doc.tie("marble-strict-event", r"$\epsilon = 0.3$")
doc.tie("marble-percent", "$0.33$")
doc.tie("marble-answer.1", r"$P(\nu \le 0.1)$")
doc.tie("ex1-exact.1", r"$N \ge \frac{1}{2 \cdot 0.1^2} \log\frac{200}{0.05}$")
doc.tie("ex1-log", r"$50 \log 4000 \approx 50 \cdot 8.29$")
doc.tie("ex1-approx", r"$50 \cdot 8.29 \approx 415$")
doc.tie(
    "ex1-suffices",
    "$415$ ~ suffic*|enough|need*",
    "$0.1$ accuracy|accuracy (of|) $0.1$",
    "$0.95$ confidence|confidence (of|) $0.95$",
    "$100$ ... (hypotheses|candidates)",
)
doc.tie("halving", "halv*|half ~ $4$", r"$1/\epsilon^2$")
doc.tie("log-scaling", r"$\log(1/\delta)$ ~ logarithmic*|affine", r"$\log M$ ~ logarithmic*|affine")
doc.restated("sample-size", r"$N \ge \frac{1}{2\epsilon^2} \log\frac{2M}{\delta}$")
doc.tie("ex2-log", r"$200 \log 200000 \approx 200 \cdot 12.2$")
doc.tie(["ex2-2440", "ex2-product"], r"$200 \cdot 12.2 = 2440$")
doc.tie("ex2-suffices", "$2500$")
