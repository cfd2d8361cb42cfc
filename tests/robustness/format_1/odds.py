from sympy import Function, Sum, log, symbols

from proofs import Approx, Derivation

eps, n, k, L = symbols("varepsilon n k L")
f = Function("f")
doc = Derivation("odds.md", integers=[n])
doc.assume(lambda: 0 < eps <= 1 / 2)
doc.assume(lambda: n >= 1, name="tosses")
doc.restated("tosses", "independent")
doc.define(L, lambda: log(1 + eps))
doc.step("tangent", lambda: 0 < L <= eps)
doc.erratum("slip", written=lambda: L >= 2 * eps, corrected=lambda: L <= 2 * eps)
doc.step("sum", lambda: Sum(L, (k, 1, n)) == n * L)
doc.step("total", lambda: n * L <= n * eps)
doc.tie("total", "at most {}")
doc.cite("book", lambda: f(eps) <= L, source="A Book")
doc.step("weaker", lambda: f(eps) <= eps)
with doc.example("A fair bet", {eps: "0.1"}):
    doc.step("value", lambda: Approx(L, 0.095))
    doc.tie("value", "about {}")
