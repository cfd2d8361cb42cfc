"""Lemmas about the real functions, on which the prover's methods rest."""

from .theorem import Theorem

LEMMAS: list[Theorem] = []


def lemma(name: str, text: str, *outline: str, plain: bool = False) -> None:
    """A `~` stands for `<=` in one lemma, and for `<` in a second one named `NAME_strict`."""
    for suffix, relation in (("", "<="), ("_strict", "<"))[: 1 + ("~" in text)]:
        steps = tuple(step.replace("~", relation).replace("_*", suffix) for step in outline)
        LEMMAS.append(Theorem(name + suffix, text.replace("~", relation), steps, plain=plain))


def basic(name: str, text: str, *outline: str) -> None:
    lemma(name, text, *outline, plain=True)


basic("max_bounds", "|- a <= Max(a, b) and b <= Max(a, b)")
basic("max_swap", "|- Max(a, b) == Max(b, a)")
basic("max_integer", "IsInteger(a); IsInteger(b) |- IsInteger(Max(a, b))")
basic("indicator_range", "|- 0 <= Indicator(p(0)) <= 1")
basic("both_signs", "0 ~ a*b; 0 < a + b |- 0 ~ a and 0 ~ b")
basic("by_squares", "0 <= b; a**2 ~ b**2 |- a ~ b")
basic(
    "floor_of_integer", "IsInteger(x) |- floor(x) == x",
    "floor: x=x", "discrete: n=floor(x) + 1 - x",
)  # fmt: skip

basic(
    "floor_shift", "IsInteger(n); u == n + x |- floor(u) == n + floor(x)",
    "floor: x=x", "floor: x=u", "discrete: n=floor(u) + 1 - n - floor(x)",
    "discrete: n=n + floor(x) + 1 - floor(u)",
)  # fmt: skip

basic("exp_plus", "u == a + b |- exp(u) == exp(a) * exp(b)", "exp_sum: x=a; y=b")
basic(
    "exp_power", "|- exp(a)**n == exp(n*a)",
    "exp_positive: x=a", "log_exp: x=a", "power: x=exp(a); y=n",
)  # fmt: skip
basic("exp_multiple", "u == n*a |- exp(u) == exp(a)**n", "exp_power: a=a; n=n")
basic(
    "exp_split", "u == n*a + b |- exp(u) == exp(a)**n * exp(b)",
    "exp_power: a=a; n=n", "exp_sum: x=n*a; y=b",
)  # fmt: skip
basic(
    "log_split", "0 < a; 0 < b; u == a**n * b |- log(u) == n*log(a) + log(b)",
    "power: x=a; y=n", "exp_log: x=b", "exp_sum: x=n*log(a); y=log(b)",
    "log_exp: x=n*log(a) + log(b)",
)  # fmt: skip

basic(
    "sqrt_is", "0 <= r; r**2 == u |- sqrt(u) == r",
    "sqrt: x=u", "by_squares: a=sqrt(u); b=r", "by_squares: a=r; b=sqrt(u)",
)  # fmt: skip
basic(
    "sqrt_square", "0 <= a; 0 <= b; u == a**2 * b |- sqrt(u) == a * sqrt(b)",
    "sqrt: x=b", "sqrt_is: u=u; r=a*sqrt(b)",
)  # fmt: skip
basic(
    "sqrt_product", "0 <= a; 0 <= b; u == a*b |- sqrt(u) == sqrt(a) * sqrt(b)",
    "sqrt: x=a", "sqrt: x=b", "sqrt_is: u=u; r=sqrt(a)*sqrt(b)",
)  # fmt: skip
basic(
    "sqrt_quotient", "0 < a; 0 <= b; u == b/a |- sqrt(u) == sqrt(b) / sqrt(a)",
    "sqrt: x=a", "sqrt: x=b", "by_squares_strict: a=0; b=sqrt(a)",
    "sqrt_is: u=u; r=sqrt(b)/sqrt(a)",
)  # fmt: skip
basic(
    "sqrt_exp", "|- sqrt(exp(x)) == exp(x/2)",
    "exp_positive: x=x/2", "exp_plus: u=x; a=x/2; b=x/2", "sqrt_is: u=exp(x); r=exp(x/2)",
)  # fmt: skip
basic("exp_half_log", "0 < x |- exp(log(x)/2) == sqrt(x)", "exp_log: x=x", "sqrt_exp: x=log(x)")
basic("log_sqrt", "0 < x |- log(sqrt(x)) == log(x)/2", "exp_half_log: x=x", "log_exp: x=log(x)/2")
basic(
    "power_half_positive", "0 < x |- x**(1/2) == sqrt(x)", "power: x=x; y=1/2", "exp_half_log: x=x"
)
basic(
    "power_half", "0 <= x |- x**(1/2) == sqrt(x)",
    "?power_half_positive: x=x", "x == 0 or 0 < x",
)  # fmt: skip

basic("exp_above_tangent_strict", "x != 0 |- 1 + x < exp(x)", "exp_tangent: x=x")
basic("exp_above_tangent", "|- 1 + x <= exp(x)", "?exp_tangent: x=x")
basic(
    "log_below_tangent", "0 < x |- log(x) <= x - 1",
    "exp_log: x=x", "exp_above_tangent: x=log(x)",
)  # fmt: skip
basic(
    "log_below_tangent_strict", "0 < x; x != 1 |- log(x) < x - 1",
    "exp_log: x=x", "log(x) != 0", "exp_tangent: x=log(x)",
)  # fmt: skip
basic(
    "exp_monotone", "a ~ b |- exp(a) ~ exp(b)",
    "exp_plus: u=b; a=a; b=b - a", "exp_positive: x=a", "exp_above_tangent: x=b - a",
)  # fmt: skip
basic("by_exps", "exp(a) <= exp(b) |- a <= b", "?exp_monotone_strict: a=b; b=a")
basic("by_exps_strict", "exp(a) < exp(b) |- a < b", "?exp_monotone: a=b; b=a")
basic(
    "log_monotone", "0 < a; a ~ b |- log(a) ~ log(b)",
    "exp_log: x=a", "exp_log: x=b", "by_exps_*: a=log(a); b=log(b)",
)  # fmt: skip
basic(
    "by_logs", "0 < a; 0 < b; log(a) ~ log(b) |- a ~ b",
    "exp_log: x=a", "exp_log: x=b", "exp_monotone_*: a=log(a); b=log(b)",
)  # fmt: skip
basic(
    "sqrt_monotone", "0 <= a; a ~ b |- sqrt(a) ~ sqrt(b)",
    "sqrt: x=a", "sqrt: x=b", "by_squares_*: a=sqrt(a); b=sqrt(b)",
)  # fmt: skip
basic(
    "quadratic_root", "0 < a; a*x**2 <= b*x + c |- 2*a*x - b <= sqrt(b**2 + 4*a*c)",
    "(2*a*x - b)**2 <= b**2 + 4*a*c", "0 <= b**2 + 4*a*c", "sqrt: x=b**2 + 4*a*c",
    "by_squares: a=2*a*x - b; b=sqrt(b**2 + 4*a*c)",
)  # fmt: skip
basic(
    "floor_monotone", "a <= b |- floor(a) <= floor(b)",
    "floor: x=a", "floor: x=b", "discrete: n=floor(b) + 1 - floor(a)",
)  # fmt: skip
# The quadrature rules for the integral of 1/t from 1 to x, by rising order.
RATIONAL_BOUNDS = {
    "log_by_midpoint": "1 <= x |- 2*(x - 1)/(x + 1) <= log(x)",
    "log_by_trapezoid": "1 <= x |- log(x) <= (x**2 - 1)/(2*x)",
    "log_by_radau": "0 < x |- log(x) <= (x - 1)*(x + 5)/(4*x + 2)",
    "log_by_gauss": "1 <= x |- 3*(x**2 - 1)/(x**2 + 4*x + 1) <= log(x)",
    "log_by_simpson": "1 <= x |- log(x) <= (x - 1)*(1 + 8/(x + 1) + 1/x)/6",
}
for _name, _text in RATIONAL_BOUNDS.items():
    lemma(_name, _text)
lemma("erf_monotone", "a ~ b |- erf(a) ~ erf(b)", "increasing_*: f=Lambda(x, erf(x))")
lemma("atan_monotone", "a ~ b |- atan(a) ~ atan(b)", "increasing_*: f=Lambda(x, atan(x))")

basic(
    "sin_range",
    "|- -1 <= sin(x) <= 1",
    "circle:",
    "by_squares: a=sin(x); b=1",
    "by_squares: a=-sin(x); b=1",
)
basic(
    "cos_range",
    "|- -1 <= cos(x) <= 1",
    "circle:",
    "by_squares: a=cos(x); b=1",
    "by_squares: a=-cos(x); b=1",
)
basic("erf_parity", "|- erf(x) == -erf(-x)", "erf:")
basic("erf_range", "|- -1 < erf(x) < 1", "erf:")
basic("sin_parity", "|- sin(x) == -sin(-x)", "parity:")
basic("cos_parity", "|- cos(x) == cos(-x)", "parity:")
basic("atan_parity", "|- atan(x) == -atan(-x)", "parity:")
basic("atan_range", "|- -pi/2 < atan(x) < pi/2", "atan:")
basic("gamma_positive", "0 < x |- 0 < gamma(x)", "gamma:")
basic("gamma_up", "0 < x |- gamma(x) == gamma(x + 1) / x", "gamma:")
basic("gamma_down", "1 < x |- gamma(x) == (x - 1) * gamma(x - 1)", "gamma: x=x - 1")
basic(
    "binomial_quotient",
    "IsInteger(k); 0 <= k; k <= n |- "
    "binomial(n, k) == factorial(n) / factorial(k) / factorial(n - k)",
    "gamma_positive: x=k + 1", "gamma_positive: x=n - k + 1", "binomial:",
)  # fmt: skip
basic(
    "eighth_turn", "|- sin(pi/4) == sqrt(2)/2 and cos(pi/4) == sqrt(2)/2",
    "quarter_turn:", "cos_sum: x=pi/4; y=pi/4", "circle: x=pi/4", "0 < sin(pi/4)", "0 < cos(pi/4)",
    "sqrt_is: u=2; r=2*sin(pi/4)", "sqrt_is: u=2; r=2*cos(pi/4)",
)  # fmt: skip
basic(
    "third_of_a_right_angle",
    "0 < s; 0 < c; s**2 + c**2 == 1; (c**2 - s**2)*c == 2*s**2*c |- s == 1/2 and c == sqrt(3)/2",
    "4*s**2 == 1", "sqrt_is: u=1/4; r=s", "sqrt_is: u=3; r=2*c",
)  # fmt: skip
basic(
    "twelfth_turn", "|- sin(pi/6) == 1/2 and cos(pi/6) == sqrt(3)/2",
    "quarter_turn:", "sin_sum: x=pi/6; y=pi/6", "cos_sum: x=pi/6; y=pi/6",
    "cos_sum: x=pi/6 + pi/6; y=pi/6", "circle: x=pi/6",
    "third_of_a_right_angle: s=sin(pi/6); c=cos(pi/6)",
)  # fmt: skip
lemma(
    "power_of_negative", "IsInteger(n); 0 <= n; x < 0 |- -(-x)**n <= x**n and x**n <= (-x)**n",
    "induction: p=Lambda(k, -(-x)**k <= x**k and x**k <= (-x)**k); m=0; n=n",
)  # fmt: skip
lemma(
    "complementary",
    "0 < a + b; a + b < pi; cos(a)*cos(b) == sin(a)*sin(b) |- a == pi/2 - b",
    "cos_sum: x=a; y=b", "?sin_positive: x=pi/2 - a - b", "?sin_positive: x=a + b - pi/2",
)  # fmt: skip
basic(
    "atan_complement", "0 < x |- atan(x) == pi/2 - atan(1/x)",
    "atan_monotone_strict: a=0; b=x", "atan_monotone_strict: a=0; b=1/x", "atan(0) == 0",
    "atan:", "atan: x=1/x", "complementary: a=atan(x); b=atan(1/x)",
)  # fmt: skip
basic("atan_one", "|- atan(1) == pi/4", "atan_complement: x=1")
