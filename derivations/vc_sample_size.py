"""From the growth-function inequality to an explicit sample size, and on to excess risk."""

from sympy import Abs, E, Function, Sum, binomial, ceiling, exp, log, symbols

from proofs import (
    IID,
    Approx,
    BigO,
    Derivation,
    Derivative,
    Exists,
    ForAll,
    Growth,
    HasVCDimension,
    Implies,
    Indicator,
    IsInteger,
    Law,
    Measurable,
    Probability,
    Sup,
)  # fmt: skip
from proofs.library import Sauer, VapnikChervonenkis

d, eps, delta, rho, L, q, N, n, m, y = symbols("d varepsilon delta rho L q N n m y")
H, A, D, S, Delta, A_hat, A_star = symbols("H A D S Delta hat_A A_star")
i, k, x, C, c, d2, eps2, delta2 = symbols("i k x C c d_2 varepsilon_2 delta_2")
P, P_n, g, b, size = symbols("P P_n g b size", cls=Function)

doc = Derivation("vc_sample_size.md", integers=[d], random=[S, A_hat])
doc.assume(lambda: d >= 1, lambda: 0 < eps <= 1, lambda: 0 < delta < 1)
doc.define(P, lambda A: Probability(x in A, (x, D)))
doc.define(P_n, lambda A: Sum(Indicator(S[i] in A), (i, 1, n)) / n)
doc.define(Delta, lambda: Sup(Abs(P_n(A) - P(A)), (A, H)))
doc.define(b, lambda n: 8 * (2 * E * n / d) ** d * exp(-n * eps**2 / 32))


def assume_the_sample() -> None:
    """n independent draws from D, and a measurable class H of VC dimension d."""
    doc.assume(lambda: n >= 1, lambda: Law(S) == IID(D, n))
    doc.assume(lambda: HasVCDimension(H, d), lambda: Measurable(H))


with doc.section("From a deviation bound to a sample size", integers=[n, m]):
    assume_the_sample()
    doc.step(
        "growth-inequality",
        lambda: Probability(Delta > eps) <= 8 * Growth(H, 2 * n) * exp(-n * eps**2 / 32),
        by=lambda: VapnikChervonenkis(t=eps, m=2 * n),
    )
    with doc.section("Sauer-Shelah"):
        doc.assume(lambda: m >= d)
        doc.step(
            "sauer-sum",
            lambda: Growth(H, m) <= Sum(binomial(m, k), (k, 0, d)) <= (E * m / d) ** d,
            by=Sauer,
        )
        doc.step("sauer", lambda: Growth(H, m) <= (E * m / d) ** d)
    with doc.section("Both together"):
        doc.assume(lambda: n >= d)
        doc.step("tail-bound", lambda: Probability(Delta > eps) <= b(n))

doc.define(L, lambda: log(128 * E / eps**2))
doc.define(q, lambda: log(8 / delta))
doc.define(N, lambda: 128 * (d * L + q) / eps**2)
doc.define(g, lambda n: n * eps**2 / 32 - d * log(2 * E * n / d))

doc.step("threshold", lambda: N == 128 / eps**2 * (d * log(128 * E / eps**2) + log(8 / delta)))
with doc.section("Rounding up", integers=[n]):
    doc.step("round-up", lambda: Implies(n >= N, n >= ceiling(N)) and ceiling(N) >= N)
doc.step("l-above-one", lambda: L > 1)
doc.step("n-above-d", lambda: N >= 128 * d * L / eps**2 > d)
with doc.section("A sufficient condition"):
    doc.assume(lambda: n >= d, name="near the threshold")
    doc.assume(lambda: n * eps**2 / 32 >= d * log(2 * E * n / d) + q)
    doc.step("log-condition", lambda: b(n) <= delta)
with doc.section("A bound on the logarithm"):
    doc.assume(lambda: y > 0)
    doc.step("log-below-y", lambda: log(y) <= y)
doc.step(
    "logarithm",
    lambda: (
        log(2 * E * N / d)
        == log(256 * E / eps**2 * (L + q / d))
        == L + log(2) + log(L + q / d)
        <= 2 * L + log(2) + q / d
    ),
)
doc.step(
    "sandwich",
    lambda: (
        d * log(2 * E * N / d) + q
        <= 2 * d * L + d * log(2) + 2 * q
        <= 4 * d * L + 4 * q
        == N * eps**2 / 32
    ),
)
doc.step("slack", lambda: 2 * d * L - d * log(2) + 2 * q > 0)
doc.step("slope-reason", lambda: N * eps**2 / 32 == 4 * (d * L + q) > d)
doc.step("delta", lambda: 8 * exp(-q) == delta)

with doc.section("Every real n from N on"):
    doc.assume(lambda: n >= N)
    doc.step("n-at-least-d", lambda: n >= d)
    doc.step("derivative", lambda: Derivative(g(n), n) == eps**2 / 32 - d / n > 0)
    doc.step("g-above-q", lambda: g(n) + (-q) >= 0)
    doc.step("substitution", lambda: b(n) <= 8 * exp(-q))
    doc.step("bound", lambda: b(n) <= delta)

with doc.example("A numerical guarantee", {d: 10, eps: "0.1", delta: "0.05"}):
    doc.step("ex-factor", lambda: 128 / eps**2 == 128 / 0.1**2 == 12800)
    doc.step("ex-l", lambda: L == log(128 * E / 0.1**2) == log(12800 * E) == Approx(10.45720045))
    doc.step("ex-q", lambda: q == log(8 / 0.05) == log(160) == Approx(5.07517382))
    doc.step("ex-bracket", lambda: Approx(10 * 10.45720045 + 5.07517382, 109.6471783))
    doc.step("ex-bracket-exact", lambda: Approx(d * L + q, 109.6471783))
    doc.step("ex-product", lambda: Approx(12800 * 109.6471783, 1403483.9))
    doc.step("ex-ceiling", lambda: ceiling(N) == 1403484)

doc.define(size, lambda d, eps, delta: 128 / eps**2 * (d * log(128 * E / eps**2) + log(8 / delta)))
with doc.section("What makes the sample size grow", integers=[d2]):
    doc.assume(
        lambda: d2 >= d, lambda: 0 < eps2 <= eps, lambda: 0 < delta2 <= delta, name="harder problem"
    )
    doc.step("grows-with-d", lambda: N <= size(d2, eps, delta))
    doc.step("grows-with-accuracy", lambda: N <= size(d, eps2, delta))
    doc.step("grows-with-confidence", lambda: N <= size(d, eps, delta2))
doc.step("growth-in-eps", lambda: L == log(128 * E) + 2 * log(1 / eps))

with doc.section("The guarantee, and risk", integers=[n]):
    assume_the_sample()
    doc.assume(lambda: n >= N)
    doc.step("theorem", lambda: Probability(Delta > eps) <= delta)
    doc.assume(lambda: A_hat in H, lambda: A_star in H)
    doc.step("data-dependent", lambda: Implies(Delta <= eps, Abs(P_n(A_hat) - P(A_hat)) <= eps))
    doc.assume(lambda: ForAll(P_n(A_hat) <= P_n(A), (A, H)), name="minimizer")
    doc.step("erm-minimal", lambda: P_n(A_hat) <= P_n(A_star))
    doc.step(
        "erm-telescope",
        lambda: (
            P(A_hat) - P(A_star)
            == (P(A_hat) - P_n(A_hat)) + (P_n(A_hat) - P_n(A_star)) + (P_n(A_star) - P(A_star))
        ),
    )
    doc.step("erm-bound", lambda: Implies(Delta <= eps, P(A_hat) - P(A_star) <= eps + 0 + eps))
    doc.step("erm-total", lambda: eps + 0 + eps == 2 * eps)
    doc.step("same-confidence", lambda: Probability(P(A_hat) - P(A_star) <= 2 * eps) >= 1 - delta)

with doc.section("A target for the excess risk"):
    doc.assume(lambda: 0 < rho <= 2)
    doc.step("rho-range", lambda: 0 < rho / 2 <= 1 and 2 * (rho / 2) == rho)
    doc.step(
        "rho-formula",
        lambda: (
            size(d, rho / 2, delta) == 512 / rho**2 * (d * log(512 * E / rho**2) + log(8 / delta))
        ),
    )
    doc.step("rho-factor", lambda: (rho / 2) ** -2 == 4 / rho**2)

doc.erratum(
    "big-o",
    written=lambda: BigO(
        size(d, eps, delta),
        (d * log(1 / eps) + log(1 / delta)) / eps**2,
        (d, eps, delta),
        d >= 1 and 0 < eps <= 1 and 0 < delta < 1,
    ),
    corrected=lambda: BigO(
        size(d, eps, delta),
        (d * log(E / eps) + log(1 / delta)) / eps**2,
        (d, eps, delta),
        d >= 1 and 0 < eps <= 1 and 0 < delta < 1,
    ),
    note="At accuracy 1 the right side does not grow with d. Write log(e/ε), or keep ε ≤ 1/2.",
)
doc.cite(
    "entropy-rate",
    lambda: Exists(
        C > 0
        and c > 0
        and ForAll(
            Implies(
                IsInteger(n) and n >= 1 and d >= 1 and 0 < eps <= 1 and 0 < delta < 1
                and HasVCDimension(H, d) and Measurable(H)
                and n >= C / eps**2 * (d + log(c / delta)),
                Probability(
                    Sup(Abs(Sum(Indicator(x[i] in A), (i, 1, n)) / n - P(A)), (A, H)) > eps,
                    (x, IID(D, n)),
                )
                <= delta,
            ),
            n, d, eps, delta, H, D,
        ),
        C, c,
    ),
    source="the chaining bound for VC classes, as the document quotes it; no step uses it",
)  # fmt: skip
with doc.section("Fixed confidence"):
    doc.assume(lambda: C > 0, lambda: c > 0)
    doc.step(
        "fixed-confidence",
        lambda: C / eps**2 * (d + log(c / delta)) <= C * (1 + Abs(log(c / delta))) * d / eps**2,
    )

doc.step("ex-orders", lambda: log(1 / 0.05) == log(20))
doc.step("ex-rates", lambda: 0.05**-2 == 4 * 0.1**-2)
doc.step(
    "ex-dimension", lambda: 10 * log(1 / 0.1) == 10 * log(10) and 10 * log(1 / 0.05) == 10 * log(20)
)
doc.step("wrong-log", lambda: Implies(eps < 1, log(128 * E / eps**2) != log(128 * E / eps)))

# Where the document says it. Whatever is not named here is tied to its own formula.
doc.notation(
    {
        r"\mathcal A": H,
        r"X_{#i}": lambda: S[i],
        r"\Pi_{\mathcal A}(#m)": lambda: Growth(H, m),
        r"g'(#n)": lambda: Derivative(g(x), (x, n)),
    }
)
doc.unstated(Delta, b, size, "sauer-sum", "log-condition", "bound", "data-dependent")
doc.unstated("ex-factor.1", "ex-l.1", "ex-q.1", "ex-bracket-exact")
doc.unstated("rho-range", "near the threshold", "harder problem")
doc.tie(P, "distribution $P$")
doc.tie(lambda: Law(S) == IID(D, n), "iid|independent* ... (common|same|identical*|each|from)")
doc.tie(lambda: HasVCDimension(H, d), "dimension $d$ ~ largest|greatest|maxim*")
doc.tie(lambda: Measurable(H), "supremum ~ measurable")
doc.tie([lambda: n >= 1, lambda: n >= N], "{}")
doc.restated(lambda: n >= N, "{}", "{}")
doc.restated(lambda: d >= 1, "{}", "{}")
doc.restated(lambda: 0 < eps <= 1)
doc.tie("theorem", "{}", "{}")
doc.remark(r"$\Pi_{\mathcal A}(m)$ ~ largest|greatest|maxim*", "natural", "natural", "$n = N$")
doc.tie("threshold", r"(suffic*|enough|if) ... $n \ge {}$")
doc.tie("round-up", "(smallest|least) integer", "round* up*|ceiling")
doc.tie("derivative.2", r"positive ~ $n \ge N$")
doc.tie(["substitution", "delta"], "at most {}")
doc.tie("ex-ceiling", "$n = {}$", "round* up*|ceiling")
doc.tie("grows-with-d", "dimension (increas*|rais*)|(increas*|grow*) with ... dimension")
doc.tie("grows-with-confidence", r"confidence ... $\log(1/\delta)$")
doc.tie(
    ["grows-with-accuracy", "growth-in-eps"],
    r"(grow*|behav*|scal*) ... $\varepsilon^{-2}$ ... log*",
)
doc.tie([lambda: A_hat in H, "minimizer"], r"empirical ... minimiz* ~ $\hat A$")
doc.tie(lambda: A_star in H, "minimiz* $A^*$|$A^*$ ... minimiz*")
doc.tie("same-confidence", "confidence ... {}", "confidence ... {}")
doc.restated("erm-total", r"excess ... $2\varepsilon$")
doc.restated(lambda: 0 < rho, r"at most $\rho$", r"at most $\rho$")
doc.tie(
    "rho-formula",
    r"$n \ge {}$",
    r"$\varepsilon = \rho/2$",
    r"$\varepsilon = \rho/2$",
    "factor ... $512$",
)
doc.tie(
    "big-o",
    r"$n = O((d\log(1/\varepsilon) + \log(1/\delta))/\varepsilon^2)$"
    r"| $n = O((d\log(e/\varepsilon) + \log(1/\delta))/\varepsilon^2)$",
    r"$(d\log(1/\varepsilon) + \log(1/\delta))/\varepsilon^2$"
    r"| $(d\log(e/\varepsilon) + \log(1/\delta))/\varepsilon^2$",
)
doc.tie(
    "entropy-rate",
    r"$n \ge C(d + \log(c/\delta))/\varepsilon^2$",
    r"$(d + \log(1/\delta))/\varepsilon^2$",
)
doc.tie("fixed-confidence", r"$O(d/\varepsilon^2)$")
doc.tie(
    "ex-orders",
    r"$d = 10, \delta = 0.05$",
    r"$(10\log(1/\varepsilon) + \log 20)/\varepsilon^2$",
    r"$(10 + \log 20)/\varepsilon^2$",
    r"$10 + \log 20$",
)
doc.tie("ex-rates", "$0.1$ ... $0.05$", r"$\varepsilon^{-2}$ ~ $4$")
doc.tie("ex-dimension", r"$10\log 10$ ... $10\log 20$")
doc.tie("wrong-log", r"$\log(128e/\varepsilon^2)$", r"(not|than) $\log(128e/\varepsilon)$")
