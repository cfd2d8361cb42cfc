"""Lemmas about sums, suprema and expectations, on which the prover's methods rest."""

from .elementary import basic, lemma

basic(
    "size_between", "low <= a; a <= high; -low <= A and high <= A |- -A <= a <= A",
)  # fmt: skip
basic("size_of_constant", "|- -Abs(a) <= a <= Abs(a)")
basic("size_wider", "-A <= a <= A; A <= B |- -B <= a <= B")
basic("size_of_add", "-A <= a <= A; -B <= b <= B |- -(A + B) <= a + b <= A + B")
basic(
    "size_of_mul", "-A <= a <= A; -B <= b <= B |- -(A*B) <= a*b <= A*B",
    "0 <= (A - a)*(B - b)", "0 <= (A - a)*(B + b)", "0 <= (A + a)*(B - b)", "0 <= (A + a)*(B + b)",
)  # fmt: skip
basic("size_of_max", "-A <= a <= A; -A <= b <= A |- -A <= Max(a, b) <= A")
basic("size_of_if", "-A <= a <= A; -A <= b <= A |- -A <= Piecewise((a, p(0)), (b, True)) <= A")
lemma("size_of_exp", "-A <= a <= A |- -exp(A) <= exp(a) <= exp(A)")
basic(
    "size_of_sum",
    """Finite(S); ForAll(-c(x) <= f(x) <= c(x), (x, S)) |-
    -Sum(c(x), (x, S)) <= Sum(f(x), (x, S)) <= Sum(c(x), (x, S))""",
)
basic(
    "integrable_congruence",
    "Integrable(g(x), (x, P)); ForAll(f(x) == g(x), x) |- Integrable(f(x), (x, P))",
    "dominated:",
)
basic(
    "integrable_bounded", "ForAll(-c <= f(x) <= c, x) |- Integrable(f(x), (x, P))",
    "dominated: g=Lambda(x, c)",
)  # fmt: skip
basic(
    "integrable_scaled",
    "ForAll(-c <= f(x) <= c, x); Integrable(g(x), (x, P)) |- Integrable(f(x) * g(x), (x, P))",
    "dominated: f=Lambda(x, f(x) * g(x)); g=Lambda(x, c * g(x))",
)
basic(
    "integrable_abs", "Integrable(f(x), (x, P)) |- Integrable(Abs(f(x)), (x, P))",
    "dominated: f=Lambda(x, Abs(f(x))); g=Lambda(x, f(x))",
)  # fmt: skip
basic(
    "integrable_max",
    "Integrable(f(x), (x, P)); Integrable(g(x), (x, P)) |- Integrable(Max(f(x), g(x)), (x, P))",
    "integrable_abs:",
    "integrable_abs: f=Lambda(x, g(x))",
    "dominated: f=Lambda(x, Max(f(x), g(x))); g=Lambda(x, Abs(f(x)) + Abs(g(x)))",
)
lemma("size_of_expect", "ForAll(-c <= f(x) <= c, x) |- -c <= Expectation(f(x), (x, S)) <= c")

basic(
    "sup_above_all",
    "Exists(ForAll(f(x) <= c, (x, S)), c) |- ForAll(f(y) <= Sup(f(x), (x, S)), (y, S))",
    "*sup_upper:",
)
lemma(
    "size_of_sup",
    "Exists(y in S, y); ForAll(-c <= f(x) <= c, (x, S)) |- -c <= Sup(f(x), (x, S)) <= c",
    "*sup_upper:",
)

basic(
    "sum_filter",
    """Finite(S) |-
    Sum(f(x), (x, Filter(p(y), (y, S)))) == Sum(Piecewise((f(x), p(x)), (0, True)), (x, S))""",
    "sum_subset: A=Filter(p(y), (y, S))",
)
basic(
    "member_size", "Finite(S); a in S |- 1 <= Card(S)",
    "termwise: small=Sum(Indicator(x == a), (x, S)); large=Card(S)",
)  # fmt: skip
lemma(
    "nonempty", "Finite(S); 0 < Card(S) |- Exists(y in S, y)", "Exists(y in S, y) or Card(S) <= 0"
)
lemma(
    "below_sum",
    "Finite(S); a in S |- f(a) <= Sum(Max(f(x), 0), (x, S))",
    "termwise: small=f(a) * Sum(Indicator(x == a), (x, S)); large=Sum(Max(f(x), 0), (x, S))",
)
lemma(
    "term_below_sum",
    "Finite(S); a in S; ForAll(0 <= f(x), (x, S)) |- f(a) <= Sum(f(x), (x, S))",
    "termwise: small=f(a) * Sum(Indicator(x == a), (x, S)); large=Sum(f(x), (x, S))",
)
lemma(
    "finite_bounded", "Finite(S) |- Exists(ForAll(f(x) <= c, (x, S)), c)",
    "*below_sum:",
)  # fmt: skip
lemma(
    "binomial_tail",
    """IsInteger(n); IsInteger(d); 0 <= d; d <= n; 0 < t; t <= 1 |-
    Sum(binomial(n, k), (k, 0, d)) * t**d <= (1 + t)**n""",
    "binomial_theorem: x=t; y=1",
    "sum_subset: A=Between(0, d); S=Between(0, n); f=Lambda(k, binomial(n, k))",
    """termwise: small=t**d
    * Sum(Piecewise((binomial(n, k), k in Between(0, d)), (0, True)), (k, 0, n));
    large=Sum(binomial(n, k) * t**k * 1**(n - k), (k, 0, n))""",
)

_BUMPED = "Sum(g(x), (x, S)) + c*Sum(Indicator(x == a), (x, S))"
_KEPT, _ADDED = "Piecewise((f(x), x in S), (0, True))", "Piecewise((0, a in S), (f(a), True))"
basic(
    "sum_bumped",
    """Finite(S); a in S; ForAll(f(x) == g(x) + c*Indicator(x == a), (x, S)) |-
    Sum(f(x), (x, S)) == Sum(g(x), (x, S)) + c""",
    "sum_point:",
    f"termwise: small=Sum(f(x), (x, S)); large={_BUMPED}",
    f"termwise: small={_BUMPED}; large=Sum(f(x), (x, S))",
)
basic(
    "term_of_insert",
    f"x in Insert(a, S) |- f(x) == {_KEPT} + {_ADDED}*Indicator(x == a)",
    "in_insert:",
    "Implies(x == a, f(x) == f(a) and Equivalent(x in S, a in S))",
)
basic(
    "sum_insert",
    f"Finite(S) |- Sum(f(x), (x, Insert(a, S))) == Sum(f(x), (x, S)) + {_ADDED}",
    "*term_of_insert:",
    "sum_subset: A=S; S=Insert(a, S)",
    f"sum_bumped: S=Insert(a, S); g=Lambda(x, {_KEPT}); c={_ADDED}",
)
