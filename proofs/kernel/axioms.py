"""The axioms: `name: side conditions |- conclusion`, for all values of the symbols.

They hold when each term outside its domain has one fixed, unknown value. Functions are measurable.
"""

from functools import cache, reduce

from .errors import require
from .meaning import core
from .syntax import read
from .terms import Term, implies

_REALS = """
antisymmetry: a <= b; b <= a |- a == b
if_true: p(0) |- Piecewise((a, p(0)), (b, True)) == a
if_false: not p(0) |- Piecewise((a, p(0)), (b, True)) == b
max_left: b <= a |- Max(a, b) == a
max_right: a <= b |- Max(a, b) == b
floor: |- floor(x) <= x and x < floor(x) + 1
discrete: IsInteger(n); 0 < n |- 1 <= n
induction: IsInteger(m); p(m); ForAll(Implies(IsInteger(k) and m <= k and p(k), p(k + 1)), k);
    IsInteger(n); m <= n |- p(n)
exp_positive: |- 0 < exp(x)
exp_sum: |- exp(x + y) == exp(x) * exp(y)
exp_tangent: x != 0 |- 1 + x < exp(x)
exp_log: 0 < x |- exp(log(x)) == x
log_exp: |- log(exp(x)) == x
sqrt: 0 <= x |- 0 <= sqrt(x) and sqrt(x)**2 == x
power: 0 < x |- x**y == exp(y * log(x))
power_of_zero: 0 < y |- 0**y == 0
power_step: IsInteger(n); x != 0 or 0 <= n |- x**(n + 1) == x**n * x
integer_power: IsInteger(m); IsInteger(n); 0 <= n |- IsInteger(m**n)
sin_sum: |- sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)
cos_sum: |- cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)
circle: |- sin(x)**2 + cos(x)**2 == 1
parity: |- sin(-x) == -sin(x) and cos(-x) == cos(x) and atan(-x) == -atan(x)
quarter_turn: |- sin(pi/2) == 1 and cos(pi/2) == 0
sin_positive: 0 < x; x < pi |- 0 < sin(x)
atan: |- -pi/2 < atan(x) and atan(x) < pi/2 and sin(atan(x)) == x * cos(atan(x))
erf: |- -1 < erf(x) and erf(x) < 1 and erf(-x) == -erf(x)
gamma: 0 < x |- 0 < gamma(x) and gamma(x + 1) == x * gamma(x)
binomial: IsInteger(k); 0 <= k; k <= n |- binomial(n, k) * factorial(k) * factorial(n - k)
    == factorial(n)
binomial_outside: IsInteger(k); k < 0 or (IsInteger(n) and 0 <= n and n < k) |- binomial(n, k) == 0
binomial_theorem: IsInteger(n); 0 <= n |-
    Sum(binomial(n, k) * x**k * y**(n - k), (k, 0, n)) == (x + y)**n
"""

_ANALYSIS = """
increasing: a <= b; Continuous(f(x), (x, a, b)); ForAll(Implies(a < x and x < b,
    Differentiable(f(t), (t, x)) and 0 <= Derivative(f(t), (t, x))), x) |- f(a) <= f(b)
increasing_strict: a < b; Continuous(f(x), (x, a, b)); ForAll(Implies(a < x and x < b,
    Differentiable(f(t), (t, x)) and 0 < Derivative(f(t), (t, x))), x) |- f(a) < f(b)
antiderivative: a <= b; Continuous(f(x), (x, a, b)); Continuous(g(x), (x, a, b));
    ForAll(Implies(a < x and x < b,
        Differentiable(g(t), (t, x)) and Derivative(g(t), (t, x)) == f(x)), x) |-
    IntegrableOn(f(x), (x, a, b)) and Integral(f(x), (x, a, b)) == g(b) - g(a)
continuous_integrable: a <= b; Continuous(f(x), (x, a, b)) |- IntegrableOn(f(x), (x, a, b))
reversed_integral: IntegrableOn(f(x), (x, b, a)) |-
    IntegrableOn(f(x), (x, a, b)) and Integral(f(x), (x, a, b)) == -Integral(f(x), (x, b, a))
integral_split: IntegrableOn(f(x), (x, a, b)); IntegrableOn(f(x), (x, b, c)) |-
    Integral(f(x), (x, a, c)) == Integral(f(x), (x, a, b)) + Integral(f(x), (x, b, c))
limit: Tends(f(x), (x, c)) |- Limit(f(x), (x, oo)) == c
limit_constant: |- Tends(c, (x, c))
limit_sum: Tends(f(x), (x, a)); Tends(g(x), (x, b)) |- Tends(f(x) + g(x), (x, a + b))
limit_product: Tends(f(x), (x, a)); Tends(g(x), (x, b)) |- Tends(f(x) * g(x), (x, a * b))
limit_squeeze: Tends(f(x), (x, c)); Tends(h(x), (x, c));
    ForAll(Implies(a <= x, f(x) <= g(x) and g(x) <= h(x)), x) |- Tends(g(x), (x, c))
limit_order: Tends(f(x), (x, c)); ForAll(Implies(a <= x, 0 <= f(x)), x) |- 0 <= c
limit_table: 0 < b; ForAll(Implies(a <= x, b*x + c <= f(x)), x) |- Tends(1/f(x), (x, 0))
    and Tends(x**n * exp(-f(x)), (x, 0)) and Tends(erf(f(x)), (x, 1))
    and Tends(atan(f(x)), (x, pi/2))
limit_composed: Tends(f(x), (x, c)) |- Tends(f(floor(x)), (x, c)) and Tends(f(log(x)), (x, c))
limit_of_steps: IsInteger(m); ForAll(Implies(IsInteger(k) and m <= k, 0 <= g(k)
    and g(k + 1) - g(k) <= f(k + 1) - f(k) and f(k + 1) - f(k) <= g(k) - g(k + 1)), k) |-
    Tends(f(floor(x)), (x, Limit(f(floor(y)), (y, oo))))
    and f(m) - g(m) <= Limit(f(floor(y)), (y, oo)) and Limit(f(floor(y)), (y, oo)) <= f(m) + g(m)
stirling: |- Tends(log(gamma(x + 1)) + x - (x + 1/2)*log(x), (x, log(2*pi)/2))
basel: |- Tends(Sum(1/k**2, (k, 1, floor(x))), (x, pi**2/6))
exp_series: |- Tends(Sum(a**k/factorial(k), (k, 0, floor(x))), (x, exp(a)))
sup_upper: Exists(ForAll(f(x) <= c, (x, S)), c); y in S |- f(y) <= Sup(f(x), (x, S))
sup_least: Exists(y in S, y); ForAll(f(x) <= c, (x, S)) |- Sup(f(x), (x, S)) <= c
sup_attained: Finite(S); Exists(y in S, y) |- Exists(f(y) == Sup(f(x), (x, S)), (y, S))
sup_congruence: ForAll(f(x) == g(x), (x, S)) |- Sup(f(x), (x, S)) == Sup(g(x), (x, S))
"""

_SETS = """
in_empty: |- x not in EmptySet
in_insert: |- Equivalent(x in Insert(a, S), x == a or x in S)
in_between: |- Equivalent(x in Between(a, b), IsInteger(x) and a <= x and x <= b)
in_from: |- Equivalent(x in Between(a, oo), IsInteger(x) and a <= x)
in_interval: |- Equivalent(x in Interval(a, b), a <= x and x <= b)
in_filter: Finite(S) |- Equivalent(x in Filter(p(y), (y, S)), x in S and p(x))
in_image: Finite(S) |- Equivalent(x in Image(f(y), (y, S)), Exists(f(y) == x, (y, S)))
finite_insert: Finite(S) |- Finite(Insert(a, S))
finite_between: |- Finite(Between(a, b))
finite_subset: Finite(S); Subset(A, S) |- Finite(A)
image_size: Finite(S) |- Finite(Image(f(x), (x, S))) and Card(Image(f(x), (x, S))) <= Card(S)
maps_size: Finite(A); Finite(B) |- Finite(Maps(A, B)) and Card(Maps(A, B)) == Card(B)**Card(A)
size_integer: Finite(S) |- IsInteger(Card(S))
pair: |- (a, b)[1] == a and (a, b)[2] == b
replace: |- Replace(s, i, a)[j] == Piecewise((a, j == i), (s[j], True))
map_value: Finite(A); a in A |- Map(f(x), (x, A))[a] == f(a)
map_congruence: Finite(A); ForAll(f(x) == g(x), (x, A)) |- Map(f(x), (x, A)) == Map(g(x), (x, A))
maps_value: Finite(A); Finite(B); s in Maps(A, B) |-
    ForAll(s[x] in B, (x, A)) and s == Map(s[x], (x, A))
maps_map: Finite(A); Finite(B); ForAll(f(x) in B, (x, A)) |- Map(f(x), (x, A)) in Maps(A, B)
maps_replace: Finite(A); Finite(B); s in Maps(A, B); i in A; a in B |-
    Replace(s, i, a) in Maps(A, B)
sum_point: Finite(S); a in S |- Sum(Indicator(x == a), (x, S)) == 1
sum_subset: Finite(S); Subset(A, S) |-
    Sum(f(x), (x, A)) == Sum(Piecewise((f(x), x in A), (0, True)), (x, S))
sum_swap: Finite(A); Finite(B) |- Sum(f(x, y), (y, B), (x, A)) == Sum(f(x, y), (x, A), (y, B))
sum_reindex: Finite(A); ForAll(g(x) in B and h(g(x)) == x, (x, A));
    ForAll(h(y) in A and g(h(y)) == y, (y, B)) |- Sum(f(g(x)), (x, A)) == Sum(f(y), (y, B))
range_size: IsInteger(a); IsInteger(b); a <= b + 1 |- Card(Between(a, b)) == b - a + 1
sum_last: IsInteger(a); IsInteger(b); a <= b |-
    Sum(f(k), (k, a, b)) == Sum(f(k), (k, a, b - 1)) + f(b)
product_empty: b < a |- Product(f(k), (k, a, b)) == 1
product_last: IsInteger(a); IsInteger(b); a <= b |-
    Product(f(k), (k, a, b)) == Product(f(k), (k, a, b - 1)) * f(b)
"""

_PROBABILITY = """
total_mass: |- Integrable(c, (x, P)) and Expectation(c, (x, P)) == c
integrable_add: Integrable(f(x), (x, P)); Integrable(g(x), (x, P)) |-
    Integrable(a*f(x) + b*g(x), (x, P))
dominated: Integrable(g(x), (x, P)); ForAll(Abs(f(x)) <= Abs(g(x)), x) |- Integrable(f(x), (x, P))
expect_congruence: ForAll(f(x) == g(x), x) |- Expectation(f(x), (x, P)) == Expectation(g(x), (x, P))
expect_sum: Finite(S); ForAll(Integrable(f(k, x), (x, P)), (k, S)) |-
    Integrable(Sum(f(k, x), (k, S)), (x, P)) and
    Expectation(Sum(f(k, x), (k, S)), (x, P)) == Sum(Expectation(f(k, x), (x, P)), (k, S))
uniform: Finite(S); 0 < Card(S) |- Integrable(f(x), (x, Uniform(S))) and
    Expectation(f(x), (x, Uniform(S))) == Sum(f(x), (x, S)) / Card(S)
bernoulli: 0 <= q; q <= 1 |- Integrable(f(x), (x, Bernoulli(q, a, b))) and
    Expectation(f(x), (x, Bernoulli(q, a, b))) == q*f(a) + (1 - q)*f(b)
normal_mean: 0 < s |- Integrable(x, (x, Normal(m, s))) and Expectation(x, (x, Normal(m, s))) == m
normal_square: 0 < s |-
    Integrable(x**2, (x, Normal(m, s))) and Expectation(x**2, (x, Normal(m, s))) == m**2 + s**2
law: |- Equivalent(Integrable(f(y), (y, Law(X(x), (x, P)))), Integrable(f(X(x)), (x, P))) and
    Expectation(f(y), (y, Law(X(x), (x, P)))) == Expectation(f(X(x)), (x, P))
tower: ForAll(Integrable(f((x, y)), (y, K(x))), x);
    Integrable(Expectation(Abs(f((x, y))), (y, K(x))), (x, P)) |-
    Integrable(f(z), (z, Joint(K(x), (x, P)))) and
    Expectation(f(z), (z, Joint(K(x), (x, P)))) == Expectation(f((x, y)), (y, K(x)), (x, P))
finite_tower: Finite(S); 0 < Card(S); ForAll(Integrable(f((x, y)), (y, K(x))), (x, S)) |-
    Integrable(f(z), (z, Joint(K(x), (x, Uniform(S))))) and
    Expectation(f(z), (z, Joint(K(x), (x, Uniform(S)))))
    == Sum(Expectation(f((x, y)), (y, K(x))), (x, S)) / Card(S)
total_expectation: Finite(A); ForAll(X(w) in A, w);
    ForAll(0 < Probability(X(w) == j, (w, P)), (j, A)); Integrable(f(X(w), Y(w)), (w, P)) |-
    Expectation(f(X(w), Y(w)), (w, P)) == Sum(Probability(X(w) == j, (w, P))
    * Expectation(f(j, y), (y, ConditionalLaw(Y(w), X(w) == j, (w, P)))), (j, A))
iid_independent: IsInteger(n); 1 <= n |- Independent(IID(P, n), n)
iid_marginal: IsInteger(n); i in Between(1, n) |- Law(s[i], (s, IID(P, n))) == P
independent_product: Independent(P, n); i in Between(1, n); j in Between(1, n); i != j;
    Integrable(f(s[i]), (s, P)); Integrable(g(s[j]), (s, P)) |-
    Integrable(f(s[i]) * g(s[j]), (s, P)) and Expectation(f(s[i]) * g(s[j]), (s, P))
    == Expectation(f(s[i]), (s, P)) * Expectation(g(s[j]), (s, P))
vc_nonempty: HasVCDimension(S, n) |- Exists(x in S, x)
iid_uniform: IsInteger(n); 1 <= n; Finite(S); 0 < Card(S) |-
    IID(Uniform(S), n) == Uniform(Maps(Between(1, n), S))
iid_law: IsInteger(n); 1 <= n |-
    IID(Law(X(x), (x, P)), n) == Law(Map(X(s[i]), (i, 1, n)), (s, IID(P, n)))
"""

_INFORMATION = """
entropy_sum: Finite(A); ForAll(X(w) in A, w) |- Entropy(X(w), 0, (w, P)) == Sum(Piecewise(
    (-Probability(X(w) == a, (w, P)) * log(Probability(X(w) == a, (w, P))),
    0 < Probability(X(w) == a, (w, P))), (0, True)), (a, A))
entropy_nonnegative: Finite(A); ForAll(X(w) in A, w) |- 0 <= Entropy(X(w), Y(w), (w, P))
entropy_chain: Finite(A); ForAll(X(w) in A, w); Finite(B); ForAll(Y(w) in B, w) |-
    Entropy(X(w), Z(w), (w, P)) + Entropy(Y(w), (X(w), Z(w)), (w, P))
    == Entropy(Y(w), Z(w), (w, P)) + Entropy(X(w), (Y(w), Z(w)), (w, P))
entropy_support: Finite(A); ForAll(X(w) in A and p(X(w), Y(w)), w) |-
    Entropy(X(w), Y(w), (w, P)) <= Expectation(log(Sum(Indicator(p(a, Y(w))), (a, A))), (w, P))
reference_bound: Finite(A); ForAll(X(w) in A, w);
    ForAll(0 < Probability(X(w) == j, (w, P))
    and FiniteKL(ConditionalLaw(Y(w), X(w) == j, (w, P)), Q), (j, A)) |-
    MutualInformation(X(w), Y(w), (w, P)) <= Sum(Probability(X(w) == j, (w, P))
    * KL(ConditionalLaw(Y(w), X(w) == j, (w, P)), Q), (j, A))
kl_nonnegative: FiniteKL(P, Q) |- 0 <= KL(P, Q)
kl_normal: 0 < s |-
    FiniteKL(Normal(a, s), Normal(b, s)) and KL(Normal(a, s), Normal(b, s)) == (a - b)**2/(2*s**2)
kl_bernoulli: 0 < u and u < 1 and 0 < v and v < 1 and a != b |-
    FiniteKL(Bernoulli(u, a, b), Bernoulli(v, a, b)) and KL(Bernoulli(u, a, b), Bernoulli(v, a, b))
    == u*log(u/v) + (1 - u)*log((1 - u)/(1 - v))
kl_chain: Finite(S); 0 < Card(S); ForAll(FiniteKL(K(x), L(x)), (x, S)) |-
    FiniteKL(Joint(K(x), (x, Uniform(S))), Joint(L(x), (x, Uniform(S)))) and
    KL(Joint(K(x), (x, Uniform(S))), Joint(L(x), (x, Uniform(S))))
    == Sum(KL(K(x), L(x)), (x, S)) / Card(S)
kl_iid: IsInteger(n); 1 <= n; FiniteKL(P, Q) |-
    FiniteKL(IID(P, n), IID(Q, n)) and KL(IID(P, n), IID(Q, n)) == n * KL(P, Q)
total_variation: |- Probability(p(x), (x, P)) - Probability(p(x), (x, Q)) <= TV(P, Q)
"""

_ENTRIES = "".join([_REALS, _ANALYSIS, _SETS, _PROBABILITY, _INFORMATION]).replace("\n ", " ")
AXIOMS = dict(entry.split(": ", 1) for entry in _ENTRIES.splitlines() if entry)


@cache
def axiom(name: str) -> Term:
    """`Implies(first condition, Implies(second, ... conclusion))`, in core operators."""
    require(name in AXIOMS, f"there is no axiom {name!r}")
    parts = AXIOMS[name].replace("|-", ";").split(";")
    formulas = [core(read(part.strip())) for part in parts if part.strip()]
    return reduce(lambda rest, condition: implies(condition, rest), reversed(formulas))
