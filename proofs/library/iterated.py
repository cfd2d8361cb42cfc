"""Lemmas about sums over a range of integers, and about factorials."""

from . import averages  # noqa: F401 - a lemma may use only those that stand before it
from .elementary import basic, lemma

basic(
    "sum_differences",
    """IsInteger(a); IsInteger(b); a <= b + 1 |-
    Sum(g(k + 1) - g(k), (k, a, b)) == g(b + 1) - g(a)""",
    """induction: m=a - 1; n=b;
    p=Lambda(j, Sum(g(k + 1) - g(k), (k, a, j)) == g(j + 1) - g(a))""",
)
lemma(
    "binomial_term",
    """IsInteger(n); IsInteger(k); 0 <= k; k <= n; 0 < t |-
    factorial(n) <= (1 + t)**n * factorial(k) * factorial(n - k) / t**k""",
    "binomial_theorem: x=t; y=1",
    "term_below_sum: S=Between(0, n); a=k; f=Lambda(j, binomial(n, j) * t**j * 1**(n - j))",
)

# The error of Stirling's formula less the middle of Robbins's bounds on it, and half their gap.
_ERROR = "log(gamma(x + 1)) + x - (x + 1/2)*log(x)"
_MIDDLE = "-1/(24*x) - 1/(24*x + 2)"
_CENTRED = f"({_ERROR}) + ({_MIDDLE})"
_MAIN = "(n + 1/2)*log(n) - n + log(2*pi)/2"
lemma(
    "robbins",
    f"IsInteger(n); 1 <= n |- 1/(12*n + 1) <= log(factorial(n)) - ({_MAIN}) <= 1/(12*n)",
    "stirling:",
    f"limit_sum: f=Lambda(x, {_ERROR}); a=log(2*pi)/2; g=Lambda(x, {_MIDDLE}); b=0",
    f"limit_composed: f=Lambda(x, {_CENTRED}); c=log(2*pi)/2 + 0",
    f"limit: f=Lambda(x, {_CENTRED.replace('x', 'floor(x)')}); c=log(2*pi)/2 + 0",
    f"limit_of_steps: m=n; f=Lambda(x, {_CENTRED}); g=Lambda(x, 1/(24*x) - 1/(24*x + 2))",
)
for _name, _low, _high in (
    ("upper", "d*log(factorial(n))", f"d*({_MAIN} + 1/(12*n))"),
    ("lower", f"d*({_MAIN} + 1/(12*n + 1))", "d*log(factorial(n))"),
):
    lemma(
        f"stirling_{_name}",
        f"IsInteger(n); 1 <= n; 0 < d |- exp({_low}) <= exp({_high})",
        "robbins:",
        f"exp_monotone: a={_low}; b={_high}",
    )

_SQUARES, _REST = "Sum(1/k**2, (k, 1, x))", "1/(2*x) + 1/(2*x + 2)"
_WHOLE = f"{_SQUARES} + ({_REST})".replace("x", "floor(x)")
lemma(
    "inverse_squares",
    "IsInteger(n); 1 <= n |- 1/(n + 1) <= pi**2/6 - Sum(1/k**2, (k, 1, n)) <= 1/n",
    "basel:",
    f"limit_sum: f=Lambda(x, {_SQUARES.replace('x', 'floor(x)')}); a=pi**2/6;"
    f" g=Lambda(x, {_REST.replace('x', 'floor(x)')}); b=0",
    f"limit: f=Lambda(x, {_WHOLE}); c=pi**2/6 + 0",
    f"limit_of_steps: m=n; f=Lambda(x, {_SQUARES} + ({_REST})); g=Lambda(x, 1/(2*x) - 1/(2*x + 2))",
)
lemma(
    "binomial_step",
    """IsInteger(n); IsInteger(k); 0 <= k; k <= n |-
    (k + 1)*binomial(n, k + 1) == (n - k)*binomial(n, k)""",
    "k == n or k + 1 <= n",
)
_PARTS = "binomial(n, k)*r**k*((n - k)*r*u(k + 1) - k*u(k))"
_STEPS = "(k + 1)*binomial(n, k + 1)*r**(k + 1)*u(k + 1) - k*binomial(n, k)*r**k*u(k)"
lemma(
    "binomial_by_parts",
    f"IsInteger(n); 0 <= n; 0 < r |- Sum({_PARTS}, (k, 0, n)) == 0",
    f"ForAll({_PARTS} == {_STEPS}, (k, 0, n))",
    f"termwise: small=Sum({_PARTS}, (k, 0, n)); large=Sum({_STEPS}, (k, 0, n))",
    f"termwise: large=Sum({_PARTS}, (k, 0, n)); small=Sum({_STEPS}, (k, 0, n))",
    "sum_differences: a=0; b=n; g=Lambda(j, j*binomial(n, j)*r**j*u(j))",
)

_TAYLOR = "Sum(a**k/factorial(k), (k, 0, x))"
_TAIL = "a**(x + 1)/factorial(x + 1)*(x + 2)/(x + 2 - a)"
_AT_N, _RUNNING = _TAYLOR.replace("x", "n"), _TAYLOR.replace("x", "floor(x)")
lemma(
    "exp_above_taylor",
    f"IsInteger(n); 0 <= n; 0 < a |- {_AT_N} <= exp(a)",
    f"ForAll(Implies(n <= x and n <= floor(x), 0 <= {_RUNNING} + -{_AT_N}), x)",
    f"ForAll(Implies(n + 1 <= x, 0 <= {_RUNNING} + -{_AT_N}), x)",
    "exp_series:",
    f"limit_constant: c=-{_AT_N}",
    f"limit_sum: f=Lambda(x, {_RUNNING}); a=exp(a); g=Lambda(x, -{_AT_N}); b=-{_AT_N}",
    f"limit_order: f=Lambda(x, {_RUNNING} + -{_AT_N}); c=exp(a) + -{_AT_N}; a=n + 1",
)
lemma(
    "exp_near_taylor",
    f"IsInteger(n); 0 <= n; 0 < a; a < n + 2 |- exp(a) <= {_AT_N} + {_TAIL.replace('x', 'n')}",
    "exp_series:",
    f"limit: f=Lambda(x, {_RUNNING}); c=exp(a)",
    f"limit_of_steps: m=n; f=Lambda(x, {_TAYLOR}); g=Lambda(x, {_TAIL})",
)
