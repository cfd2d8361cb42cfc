"""The theorems that are taken on trust. Each result that rests on one says so.

`Independent(P, n)` says that P is the law of a sequence that has just the entries 1 to n, and that
these are independent. With a further entry, McDiarmid's inequality would be false.
"""

from .theorem import Theorem

McDiarmid = Theorem(
    "McDiarmid",
    """Independent(P, n); 0 <= t; 0 < Sum(c(i)**2, (i, 1, n)); Integrable(Phi(s), (s, P));
    ForAll(Abs(Phi(Replace(s, i, z)) - Phi(s)) <= c(i), z, s, (i, 1, n)) |-
    Probability(Phi(s) - Expectation(Phi(r), (r, P)) >= t, (s, P))
    <= exp(-2 * t**2 / Sum(c(i)**2, (i, 1, n)))""",
    source="McDiarmid's bounded differences inequality, as in "
    "https://rammalahmad.github.io/atlas/docs/Atlas/ProbabilisticMethodsInCombinatorics/code/Chapter9/BoundedDifferences.html",
)

Symmetrization = Theorem(
    "Symmetrization",
    """IsInteger(n); 1 <= n; Measurable(H); Exists(h in H, h);
    ForAll(Abs(g(h, z)) <= B, z, (h, H)) |-
    Expectation(
        Sup(Abs(Expectation(g(h, z), (z, D)) - Sum(g(h, s[i]), (i, 1, n)) / n), (h, H)),
        (s, IID(D, n)))
    <= 2 * Expectation(
        Sup(Abs(Sum(sigma[i] * g(h, s[i]), (i, 1, n)) / n), (h, H)),
        (sigma, Uniform(Maps(Between(1, n), {-1, 1}))), (s, IID(D, n)))""",
    source="the symmetrization bound, https://androma.org/theorems/1965, "
    "for the class together with its negatives",
)

VapnikChervonenkis = Theorem(
    "VapnikChervonenkis",
    """IsInteger(n); IsInteger(m); 1 <= n; 2*n <= m; 0 < t; Measurable(H); Exists(A in H, A) |-
    Probability(
        Sup(Abs(Sum(Indicator(s[i] in A), (i, 1, n)) / n - Probability(x in A, (x, D))), (A, H))
        > t,
        (s, IID(D, n)))
    <= 8 * Growth(H, m) * exp(-n * t**2 / 32)""",
    source="the Vapnik-Chervonenkis inequality; it follows from the sharper "
    "4*Growth(H, 2*n)*exp(-n*t**2/8) of https://bloch.ece.gatech.edu/ece6254su20/ece6254su20-lecture12.html",
)

Sauer = Theorem(
    "Sauer",
    """HasVCDimension(H, d); IsInteger(d); IsInteger(m); 1 <= m |-
    Growth(H, m) <= Sum(binomial(m, k), (k, 0, d))""",
    source="the Sauer-Shelah lemma, as in section 1 of Gottlieb, Kontorovich and Mossel, "
    "arXiv:1007.4915",
)

Pinsker = Theorem(
    "Pinsker",
    "FiniteKL(P, Q) |- TV(P, Q) <= sqrt(KL(P, Q) / 2)",
    source="Pinsker's inequality, as in Theorem 3.7 of "
    "https://zetetic-dhruv.github.io/zetesis-puremath/blueprint/sec-binary-kl.html",
)
