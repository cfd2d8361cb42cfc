"""Fano's inequality, and two finite dictionaries on which selection must cost log M."""

from sympy import Function, Max, Sum, log, sqrt, symbols

from proofs import (
    IID,
    KL,
    TV,
    Bernoulli,
    Between,
    Card,
    Derivation,
    Entropy,
    Equivalent,
    Expectation,
    ForAll,
    Indicator,
    Joint,
    Law,
    Maps,
    MutualInformation,
    Normal,
    Probability,
    Replace,
    Uniform,
)  # fmt: skip
from proofs.library import (
    BinaryTest,
    PairingAtLeast,
    Pinsker,
    ReferenceBound,
    SupportBound,
    TotalExpectation,
)  # fmt: skip

M, n, d, a, sigma, eps, p_e, info, cost = symbols("M n d a sigma epsilon p_e I Delta")
V, Z, V_hat, error, Theta, theta, v = symbols("V Z hat_V error Theta theta v")
j, k, x, y, z, s, u, w = symbols("j k x y z s u w")
select, f, P, R, excess, d_H, flip, miss, mean_excess = symbols(
    "select f P R excess d_H flip miss mean_excess", cls=Function
)

doc = Derivation("fano_lower_bounds.md", integers=[M, n, d], random=[V, Z])
doc.assume(lambda: n >= 1)

with doc.section("Fano's inequality", starts="Fano's inequality"):
    doc.assume(lambda: M >= 2)
    doc.assume(lambda: V in Between(1, M), name="alphabet")
    doc.assume(lambda: Law(V) == Uniform(Between(1, M)), name="uniform")
    doc.assume(lambda: ForAll(select(z) in Between(1, M), z), name="estimate")
    doc.define(V_hat, lambda: select(Z))
    doc.define(error, lambda: Indicator(V_hat != V))
    doc.define(p_e, lambda: Probability(V_hat != V))
    doc.define(info, lambda: MutualInformation(V, Z))

    doc.step("error-indicator", lambda: p_e == Probability(error == 1))
    doc.step(
        "entropy-split",
        lambda: Entropy(V, given=Z) <= Entropy(error, given=Z) + Entropy(V, given=(error, Z)),
    )
    doc.step("binary-entropy", lambda: Entropy(error, given=Z) <= log(2))
    doc.step(
        "residual-entropy",
        lambda: Entropy(V, given=(error, Z)) <= p_e * log(M - 1),
        by=lambda: SupportBound(
            X=V,
            Y=(error, Z),
            A=Between(1, M),
            possible=lambda v, y: Indicator(select(y[2]) != v) == y[1],
        ),
    )
    doc.step(
        "conditional-entropy",
        lambda: Entropy(V, given=Z) <= log(2) + p_e * log(M - 1) <= log(2) + p_e * log(M),
    )
    doc.step("uniform-entropy", lambda: Entropy(V) == log(M))
    doc.step("mutual-information", lambda: info == Entropy(V) - Entropy(V, given=Z))
    doc.step("combine", lambda: info >= (1 - p_e) * log(M) - log(2))
    doc.step(
        "rearrange",
        lambda: Equivalent(
            info >= (1 - p_e) * log(M) - log(2), p_e >= 1 - (info + log(2)) / log(M)
        ),
    )
    doc.step("fano", lambda: p_e >= 1 - (info + log(2)) / log(M))

    with doc.section("Gaussian regression", starts="Gaussian regression"):
        doc.assume(lambda: sigma > 0)
        doc.define(f, lambda k, x: a * Indicator(x == k))
        doc.define(P, lambda j: Joint(Normal(f(j, x), sigma), (x, Uniform(Between(1, M)))))
        doc.define(R, lambda j, k: Expectation((f(k, z[1]) - z[2]) ** 2, (z, P(j))))
        doc.define(excess, lambda j, k: R(j, k) - R(j, j))
        doc.step(
            "normal-kl",
            lambda: KL(Normal(u, sigma), Normal(w, sigma)) == (u - w) ** 2 / (2 * sigma**2),
        )

        with doc.section("Two hypotheses"):
            doc.assume(lambda: j in Between(1, M), name="first hypothesis")
            doc.assume(lambda: k in Between(1, M))
            doc.step("gauss-mean", lambda: Expectation(y, (y, Normal(f(j, x), sigma))) == f(j, x))
            doc.step("gauss-minimal", lambda: R(j, j) <= R(j, k))
            doc.step("kl-proportional", lambda: KL(P(j), P(k)) == excess(j, k) / (2 * sigma**2))
            doc.assume(lambda: k != j)
            doc.step(
                "gauss-separation",
                lambda: (
                    R(j, k) - R(j, j)
                    == Expectation((f(k, x) - f(j, x)) ** 2, (x, Uniform(Between(1, M))))
                    == 2 * a**2 / M
                ),
            )
            doc.step(
                "gauss-kl",
                lambda: (
                    KL(P(j), P(k))
                    == 1
                    / (2 * sigma**2)
                    * Expectation((f(j, x) - f(k, x)) ** 2, (x, Uniform(Between(1, M))))
                    == a**2 / (sigma**2 * M)
                ),
            )
            doc.step(
                "gauss-kl-n", lambda: KL(IID(P(j), n), IID(P(k), n)) == n * a**2 / (sigma**2 * M)
            )

        doc.assume(lambda: ForAll(Law(Z, V == j) == IID(P(j), n), (j, 1, M)), name="independent")
        doc.assume(lambda: a**2 == sigma**2 * M * log(M) / (8 * n))
        doc.step("gauss-calibrate", lambda: n * a**2 / (sigma**2 * M) == log(M) / 8)
        doc.step(
            "mi-bound",
            lambda: info <= log(M) / 8,
            by=lambda: ReferenceBound(X=V, Y=Z, A=Between(1, M), Q=IID(P(1), n)),
        )
        doc.assume(lambda: M >= 4, name="four")
        doc.step("log-ratio", lambda: log(2) / log(M) <= 1 / 2)
        doc.step("gauss-error", lambda: p_e >= 1 - 1 / 8 - 1 / 2 == 3 / 8)
        doc.step("error-to-risk", lambda: Expectation(excess(V, V_hat)) >= p_e * (2 * a**2 / M))
        doc.step(
            "gauss-risk",
            lambda: (
                Expectation(excess(V, V_hat))
                >= 3 / 8 * (2 * a**2 / M)
                == 3 * a**2 / (4 * M)
                == 3 / 32 * (sigma**2 * log(M) / n)
            ),
        )
        doc.define(mean_excess, lambda j: Expectation(excess(j, select(s)), (s, IID(P(j), n))))
        doc.step(
            "gauss-average",
            lambda: Expectation(excess(V, V_hat)) == Sum(mean_excess(j), (j, 1, M)) / M,
            by=lambda: TotalExpectation(
                X=V, Y=Z, A=Between(1, M), f=lambda j, s: excess(j, select(s))
            ),
        )
        doc.step(
            "gauss-worst",
            lambda: Max(mean_excess(j), (j, 1, M)) >= Sum(mean_excess(j), (j, 1, M)) / M,
        )
        doc.step(
            "gauss-minimax",
            lambda: Max(mean_excess(j), (j, 1, M)) >= 3 / 32 * (sigma**2 * log(M) / n),
        )

with doc.section("Classification", starts="classification"):
    doc.assume(lambda: d >= 1, lambda: 0 < eps <= 1 / 2)
    doc.define(Theta, lambda: Maps(Between(1, d), {-1, 1}))
    doc.define(M, lambda: Card(Theta))
    doc.define(
        P,
        lambda theta: Joint(
            Bernoulli((1 + theta[x] * eps) / 2, 1, -1), (x, Uniform(Between(1, d)))
        ),
    )
    doc.define(R, lambda theta, v: Probability(v[z[1]] != z[2], (z, P(theta))))
    doc.define(d_H, lambda v, theta: Sum(Indicator(v[j] != theta[j]), (j, 1, d)))
    doc.define(flip, lambda theta, j: Replace(theta, j, -theta[j]))
    doc.define(miss, lambda theta, j: Probability(select(s)[j] != theta[j], (s, IID(P(theta), n))))

    doc.step("class-count", lambda: M == 2**d)
    doc.step(
        "coordinate-gap",
        lambda: 1 - (1 + eps) / 2 == (1 - eps) / 2 and (1 + eps) / 2 - (1 - eps) / 2 == eps,
    )
    with doc.section("One candidate"):
        doc.assume(lambda: theta in Theta, lambda: v in Theta)
        doc.step(
            "class-model",
            lambda: ForAll(
                Probability(y == theta[j], (y, Bernoulli((1 + theta[j] * eps) / 2, 1, -1)))
                == (1 + eps) / 2,
                (j, 1, d),
            ),
        )
        doc.step("hamming-excess", lambda: R(theta, v) - R(theta, theta) == eps * d_H(v, theta) / d)

    doc.step(
        "bernoulli-kl",
        lambda: (
            KL(Bernoulli((1 + eps) / 2, 1, -1), Bernoulli((1 - eps) / 2, 1, -1))
            == eps * log((1 + eps) / (1 - eps))
            <= 8 / 3 * eps**2
        ),
    )
    doc.step(
        "log-odds", lambda: log((1 + eps) / (1 - eps)) <= 2 * eps / (1 - eps**2) <= 8 / 3 * eps
    )
    doc.step("kl-quadratic", lambda: eps * log((1 + eps) / (1 - eps)) >= 2 * eps**2)
    doc.step("point-35", lambda: (1 - sqrt(1 / 12)) / 2 > 0.35)

    doc.assume(lambda: ForAll(select(s) in Theta, s), name="selector")
    with doc.section("Few samples"):
        with doc.section("Two neighbours"):
            doc.assume(lambda: theta in Theta, lambda: j in Between(1, d))
            doc.step(
                "neighbour-kl",
                lambda: KL(P(theta), P(flip(theta, j))) == 1 / d * eps * log((1 + eps) / (1 - eps)),
            )
            doc.step(
                "class-kl-n",
                lambda: KL(IID(P(theta), n), IID(P(flip(theta, j)), n)) <= 8 * n * eps**2 / (3 * d),
            )
            doc.step(
                "tv-bound",
                lambda: (
                    TV(IID(P(theta), n), IID(P(flip(theta, j)), n))
                    <= sqrt(4 * n * eps**2 / (3 * d))
                ),
                by=lambda: Pinsker(P=IID(P(theta), n), Q=IID(P(flip(theta, j)), n)),
            )
            doc.step(
                "binary-test",
                lambda: (
                    (miss(theta, j) + miss(flip(theta, j), j)) / 2
                    >= (1 - TV(IID(P(theta), n), IID(P(flip(theta, j)), n))) / 2
                ),
                by=lambda: BinaryTest(
                    P=IID(P(theta), n),
                    Q=IID(P(flip(theta, j)), n),
                    rejects=lambda s: select(s)[j] != theta[j],
                ),
            )
            doc.assume(lambda: n * eps**2 / d <= 1 / 16)
            doc.step(
                "pair-error",
                lambda: (miss(theta, j) + miss(flip(theta, j), j)) / 2 >= (1 - sqrt(1 / 12)) / 2,
            )
        doc.assume(lambda: n * eps**2 / d <= 1 / 16)
        with doc.section("One coordinate"):
            doc.assume(lambda: j in Between(1, d))
            doc.step(
                "coordinate-error",
                lambda: Sum(miss(theta, j), (theta, Theta)) / M >= (1 - sqrt(1 / 12)) / 2,
                by=lambda: PairingAtLeast(
                    partner=lambda theta: flip(theta, j),
                    u=lambda theta: miss(theta, j),
                    S=Theta,
                    c=1 - sqrt(1 / 12),
                ),
            )
        doc.step(
            "hamming-fraction",
            lambda: (
                Sum(Expectation(d_H(select(s), theta) / d, (s, IID(P(theta), n))), (theta, Theta))
                / M
                == Sum(Sum(miss(theta, j), (j, 1, d)) / d, (theta, Theta)) / M
                == Sum(Sum(miss(theta, j), (theta, Theta)) / M, (j, 1, d)) / d
                >= 0.35
            ),
        )
        doc.step(
            "class-excess",
            lambda: (
                Sum(
                    Expectation(R(theta, select(s)) - R(theta, theta), (s, IID(P(theta), n))),
                    (theta, Theta),
                )
                / M
                == eps
                * Sum(Expectation(d_H(select(s), theta) / d, (s, IID(P(theta), n))), (theta, Theta))
                / M
                >= 0.35 * eps
            ),
        )

with doc.section("The slow rate"):
    doc.assume(lambda: 1 <= d <= 4 * n)
    doc.define(eps, lambda: 1 / 4 * sqrt(d / n))
    doc.define(M, lambda: 2**d)
    doc.step("eps-range", lambda: 0 < eps <= 1 / 2)
    doc.step("eps-calibrate", lambda: n * eps**2 / d == 1 / 16)
    doc.step("log-cardinality", lambda: log(M) == d * log(2))
    doc.step("slow-rate", lambda: 0.35 * eps == 0.35 / (4 * sqrt(log(2))) * sqrt(log(M) / n))

with doc.section("Scaling with M"):
    doc.step("log-8", lambda: log(8) == 3 * log(2))
    doc.step("log-32", lambda: log(32) == 5 * log(2))
    doc.step("five-thirds", lambda: log(32) / log(8) == 5 * log(2) / (3 * log(2)) == 5 / 3)
    doc.step("not-four", lambda: 32 / 8 == 4 != log(32) / log(8))
    doc.assume(lambda: M >= 4, name="still four")
    doc.step("divided-by-four", lambda: log(M) / (4 * n) == log(M) / n / 4)

# Where the document says it. Whatever is not named here is tied to its own formula.
doc.notation({"E": error})
doc.unstated(
    info, p_e, excess, mean_excess, flip, miss, lambda: n >= 1, lambda: M >= 2, lambda: sigma > 0
)
doc.unstated("alphabet", "estimate", "selector", "rearrange", "fano", "first hypothesis")
doc.unstated("kl-proportional", "error-to-risk", "pair-error", "still four")
doc.unstated(lambda: j in Between(1, d), "eps-range.1")
doc.tie("uniform", "$V$ ~ uniform*", "uniform* (random|) hypothes*")
doc.tie(V_hat, r"$E = 0$ ... $\hat V(Z)$")
doc.tie("entropy-split", "entropy ... at most ... entropy")
doc.tie("binary-entropy", "at most {}")
doc.tie("residual-entropy", "$E = 1$ ... at most $M - 1$")

doc.tie(
    "definition of P",
    r"uniform* ... $\{1, \ldots, M\}$",
    r"$Y = a \mathbf 1\{X = j\} + \varepsilon$",
    r"$\varepsilon \sim N(0, \sigma^2)$",
    "independent* (of|from) $X$",
)
doc.tie("definition of R", "squared ... (risk|loss)")
doc.tie("normal-kl", r"$(u - v)^2/(2\sigma^2)$", "(equal|same|common) varianc*")
doc.tie("gauss-mean", r"$E_j[Y \mid X] = f_j(X)$", "mean ... $f_j$")
doc.tie("gauss-minimal", "$f_j$ minimiz*")
doc.tie(
    "gauss-separation.1",
    "$E_j[(f_k(X) - Y)^2] - E_j[(f_j(X) - Y)^2] = E[(f_k(X) - f_j(X))^2]$",
    "$x = j$",
    "$x = k$",
    "$1/M$",
)
doc.tie("gauss-separation.2", "$E[(f_k(X) - f_j(X))^2] = {}$", "${}$")
doc.tie("gauss-kl.1", r"$D(P_j \Vert P_k) = E[(f_j(X) - f_k(X))^2]/(2\sigma^2)$")
doc.tie("gauss-kl.2", r"$E[(f_j(X) - f_k(X))^2]/(2\sigma^2) = {}$")
doc.tie("independent", "$n$ ~ independent*|iid")
doc.tie("gauss-kl-n", "${}$", "divergence* ... (add*|sum*)")
doc.tie("gauss-calibrate", r"$(\log M)/8$")
doc.restated("mi-bound", "information ... at most ... (average|mean)")
doc.tie(["gauss-risk.1", "gauss-risk.2"], "at least {}")
doc.tie(
    "gauss-minimax",
    r"$(\log M)/n$ ~ cost*|rate",
    "(at least one|some) hypothes* ... at least",
    "at least ... constant ... $\\sigma^2 (\\log M)/n$",
)

doc.tie(lambda: d >= 1, r"$d$ ... positive integer|positive integer $d$|$d \ge 1$")
doc.tie([Theta, lambda: theta in Theta], r"$\theta \in \{-1, 1\}^d$")
doc.tie(lambda: v in Theta, r"$v \in \{-1, 1\}^d$")
doc.tie(["definition of M", "definition of M (2)", "class-count"], "$M = 2^d$")
doc.tie("definition of P (2)", r"uniform* ... $\{1, \ldots, d\}$", r"$Y \in \{-1, 1\}$")
doc.tie("definition of R (2)", "predict* $v_j$")
doc.tie(d_H, r"$d_H(v, \theta)$ ... differ*")
doc.tie("class-model", r"$P_\theta(Y = \theta_j \mid X = j) = {}$")
doc.tie(
    "coordinate-gap",
    r"$v_j = \theta_j$ ~ $(1 - \epsilon)/2$",
    r"$v_j \ne \theta_j$ ... $(1 + \epsilon)/2$",
    r"(differ*|gap) (of|by|is) $\epsilon$",
)
doc.tie("hamming-excess", r"$R_\theta(f_v) - R_\theta(f_\theta) = {}$")
doc.tie("kl-quadratic", "divergence ... (its square|the square|quadratic*)")
doc.tie("bernoulli-kl.1", "Bernoulli")
doc.restated(lambda: 0 < eps <= 1 / 2)
doc.tie("neighbour-kl", "$1/d$", "differ* only|only differ*")
doc.tie("class-kl-n", "at most {}")
doc.tie("tv-bound", r"$\mathrm{TV}(P, Q) \le \sqrt{D(P \Vert Q)/2}$", "${}$")
doc.tie("binary-test", r"at least $(1 - \mathrm{TV})/2$")
doc.tie(lambda: n * eps**2 / d <= 1 / 16, "{}")
doc.tie(["coordinate-error", "point-35"], "at least {}", r"$\theta$ ... uniform*")
doc.unstated("gauss-average", "gauss-worst", "hamming-fraction.1", "hamming-fraction.2")
doc.unstated("class-excess.1")
doc.tie("hamming-fraction.3", "at least {}")
doc.tie("class-excess.2", "at least {}")
doc.tie(
    "slow-rate",
    r"constant ... $\sqrt{(\log M)/n}$",
    r"at least ... constant ... $\sqrt{(\log M)/n}$",
)

doc.tie("five-thirds.1", "{}", "$M = 8$", "$M = 32$")
doc.tie("not-four.2", "not ... factor|rather than")
doc.tie("divided-by-four", "$n$ to $4n$", r"$(\log M)/n$ ~ (divid*|factor) ... $4$")
doc.remark(r"order ... $(\log M)/n$ ... $\sqrt{(\log M)/n}$", r"(wrong|mistake*) ... $M$ ... $M/n$")
