"""The kernel's reader, with the shorthands of a written argument.

Everything here only chooses a term. Reports and the log print that term in the kernel's own
syntax, so a reader sees what a shorthand stood for.
"""

import ast
import re
from collections.abc import Sequence
from decimal import Decimal

from flint import fmpq

from ..kernel.signature import BINDERS
from ..kernel.syntax import NAMED, Reader
from ..kernel.terms import (
    Term,
    abstract,
    conjunction,
    fill,
    implies,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ..suggestions import nearest
from ..transforms import Visit, transform
from .ambiguities import Ambiguities
from .printer import fresh_name
from .scope import AMBIENT_LAW, OUTCOME, Scope

ALIASES = {"ln": "log", "abs": "Abs", "max": "Max", "min": "Min", "ceil": "ceiling"}
_MISSING = {
    "log2": "log(x, 2)", "log10": "log(x, 10)", "lg": "log(x, 2)", "log1p": "log(1 + x)",
    "expm1": "exp(x) - 1", "erfc": "1 - erf(x)", "cot": "cos(x)/sin(x)",
    "asin": "atan(x/sqrt(1 - x**2))", "acos": "pi/2 - atan(x/sqrt(1 - x**2))",
    "asinh": "log(x + sqrt(x**2 + 1))", "acosh": "log(x + sqrt(x**2 - 1))",
    "atanh": "log((1 + x)/(1 - x))/2", "sec": "1/cos(x)", "csc": "1/sin(x)",
    "cbrt": "x**(1/3)", "root": "x**(1/n)", "pow": "x**y", "Pow": "x**y",
    "sign": "Indicator(x > 0) - Indicator(x < 0)", "frac": "x - floor(x)",
    "Mod": "a - b*floor(a/b)", "loggamma": "log(gamma(x))", "harmonic": "Sum(1/k, (k, 1, n))",
    "diff": "Derivative(f, x)", "integrate": "Integral(f, (x, a, b))",
    "summation": "Sum(f, (k, a, b))",
}  # fmt: skip
_OVER_ANY_SET = ("ForAll", "Exists", "Sup", "Inf", "Image", "Filter")
_NO_NUMBERS = ("set", "empty", "between", "from", "interval", "image", "filter", "pair")
_EXTREMA = {"Max": "Sup", "Min": "Inf"}
# How many arguments each takes when its law is left out.
_UNDER_AMBIENT_LAW = {
    "Probability": 1, "Expectation": 1, "Variance": 1, "Integrable": 1, "Law": 1,
    "ConditionalLaw": 2, "Entropy": 2, "MutualInformation": 2,
}  # fmt: skip


def placed(node: ast.expr, place: ast.AST) -> ast.expr:
    """A new node, which takes its position from an existing one."""
    return ast.fix_missing_locations(ast.copy_location(node, place))


def call_node(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(args), [])


def parameters_and_body(term: Term) -> tuple[int, Term]:
    count = 0
    while term.op == "lambda":
        count, term = count + 1, term.args[0]
    return count, term


class StatementReader(Reader):
    """Reads trees whose names are those of the scope. A numeral's node holds its spelling.

    A random variable is read as a function of the outcome, which may be left free.
    """

    def __init__(self, scope: Scope) -> None:
        super().__init__("")
        self.scope = scope

    def spelling(self, node: ast.expr) -> str:
        assert isinstance(node, ast.Constant)
        return node.kind or str(node.value)

    def translate(self, node: ast.expr, sort: str) -> Term:
        match node:
            case ast.Name(name) if (
                name == OUTCOME and self.scope.random and name not in self.binders
            ):
                self.refuse(node, f"{name} names the outcome of random variables; rename yours")
            case ast.Name(name) if name not in self.binders and self.is_special(name):
                return self.symbol(node, name, [], sort)
            case ast.Compare(left, ops, rights) if any(map(_rounded, rights)):
                return self.chain(node, left, ops, rights)
            case ast.Call(ast.Name("Approx"), [value, literal]):
                tolerance = self.tolerance(node, literal)
                return make("approx", self.read(value), self.read(literal), tolerance)
            case ast.Call(ast.Name("Approx"), [_]):
                self.refuse(node, "write Approx(a, 1.5), or a == Approx(1.5)")
            case ast.Call(ast.Name("Rational"), [top, *bottom], []) if (
                len(bottom) <= 1 and "Rational" not in self.scope.functions
            ):
                quotient = ast.BinOp(top, ast.Div(), *bottom) if bottom else top
                return self.translate(placed(quotient, node), sort)
            case ast.Call(ast.Name("Entropy"), [value, *law], [ast.keyword("given", condition)]):
                args = [value, condition, *(law or [self.ambient_law(node, "Entropy")])]
                return super().call(node, "Entropy", args, sort)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Tuple()]):
                self.refuse(node, "(a, b) is a pair; write a < x < b, or x in {a, b}")
        return super().translate(node, sort)

    def is_special(self, name: str) -> bool:
        scope = self.scope
        return name in scope.definitions or name in scope.random or name in scope.functions

    # Rounding

    def chain(
        self, node: ast.expr, left: ast.expr, ops: list[ast.cmpop], rights: list[ast.expr]
    ) -> Term:
        """A chain in which `== Approx(1.5)` stands for a link `≈ 1.5`."""
        links = []
        for op, right in zip(ops, rights, strict=True):
            link: ast.expr = ast.Compare(left, [op], [right])
            if rounded := _rounded(right):
                if not isinstance(op, ast.Eq):
                    self.refuse(right, "Approx(...) with one number can only follow ==")
                right = rounded.args[0]
                link = ast.Call(rounded.func, [left, right], rounded.keywords)
            links.append(self.read(placed(link, node), "f"))
            left = right
        return links[0] if len(links) == 1 else make("and", *links)

    def tolerance(self, node: ast.Call, literal: ast.expr) -> Term:
        """Half a unit of the last digit that is printed, or of the last that is said to count."""
        if isinstance(literal, ast.UnaryOp):
            literal = literal.operand
        if not isinstance(literal, ast.Constant) or self.read(literal).op != "num":
            remedy = "or give the tolerance: Approx(a, b, 0.01)"
            self.refuse(literal, f"≈ needs a decimal numeral on its right, {remedy}")
        number = Decimal(self.spelling(literal))
        place = int(number.as_tuple().exponent)
        match node.keywords:
            case []:
                pass
            case [ast.keyword("digits", ast.Constant(int(digits)))] if 0 < digits < 1000:
                place = number.adjusted() - digits + 1
            case _:
                self.refuse(node, "Approx takes only digits=, a count of significant digits")
        return num(fmpq(10) ** place / 2)

    # Calls

    def call(self, node: ast.expr, name: str, args: list[ast.expr], sort: str) -> Term:
        if name in self.scope.functions and name not in self.binders:
            return self.symbol(node, name, args, sort)
        name = ALIASES.get(name, name)
        if name in _EXTREMA and isinstance(args[-1], ast.Tuple):
            name = _EXTREMA[name]
        if name == "Limit" and len(args) == 3 and isinstance(args[1], ast.Name):  # as in sympy
            args = [args[0], placed(ast.Tuple(args[1:]), args[2])]
        if name == "BigO":
            return self.big_o(node, args)
        ambiguities = Ambiguities(self.scope, self.binders)
        if name == "Derivative" and any(map(ambiguities.could_be_an_order, args[1:])):
            remedy = "repeat x for an order, or write (x, 2.0) or (x, k + 0) for a point"
            self.refuse(node, f"(x, k) could be an order or a point; {remedy}")
        if name in _OVER_ANY_SET and any(map(ambiguities.could_be_real, args[1:])):
            remedy = "write (x, Interval(a, b)) for reals, or (x, Between(a, b)) for integers"
            self.refuse(node, f"(x, a, b) could range over reals or integers; {remedy}")
        if name in _UNDER_AMBIENT_LAW:
            name, args = self.with_law(node, name, args)
        if name not in NAMED and name not in ("Piecewise", *self.binders):
            known = [*NAMED, *self.scope.functions, "Piecewise", "BigO"]
            remedy = f"; write {name}*(...) for a product, or declare it with functions=['{name}']"
            remedy += f" (--function {name})"
            if spelled_out := _MISSING.get(re.sub("^arc", "a", name)):  # its nearest would mislead
                known, remedy = [], f"; write {spelled_out}, or declare it as a function"
            self.refuse(node, f"{name} is not a known function{nearest(name, known, remedy)}")
        term = super().call(node, name, args, sort)
        if name in _EXTREMA and any(arg.op in _NO_NUMBERS for arg in term.args):
            self.refuse(node, f"{name} takes numbers; over a set write {name}(x, (x, S))")
        return term

    def with_law(
        self, node: ast.expr, name: str, args: list[ast.expr]
    ) -> tuple[str, list[ast.expr]]:
        """Supplies what may be left out: the ambient law, and an entropy's condition."""
        ranged = len(args) > _UNDER_AMBIENT_LAW[name]
        if name in ("Law", "Entropy") and len(args) == 2:
            match args[1]:
                case ast.Tuple([ast.Name(variable), _]) if variable not in self.scope.random:
                    ranged = True
                case _:
                    ranged = False
        if not ranged and name == "Entropy" and len(args) == 2:
            remedy = "write Entropy((X, Y)) for the joint one, or Entropy(X, given=Y)"
            self.refuse(node, f"this entropy could be joint or conditional; {remedy}")
        if not ranged:
            args = [*args, self.ambient_law(node, name)]
        if name == "Entropy" and len(args) == 2:
            args = [args[0], placed(ast.Constant(0), node), args[1]]
        return "ConditionalLaw" if name == "Law" and len(args) == 3 else name, args

    def ambient_law(self, node: ast.expr, name: str) -> ast.expr:
        if not self.scope.random:
            remedy = f"declare them with random=[...], or write {name}(..., (x, law))"
            self.refuse(node, f"{name} needs random variables; {remedy}")
        return placed(ast.Tuple([ast.Name(OUTCOME), ast.Name(AMBIENT_LAW)]), node)

    def big_o(self, node: ast.expr, args: list[ast.expr]) -> Term:
        if len(args) != 4:
            self.refuse(node, "write BigO(f, g, variables, domain)")
        f, g, variables, domain = args
        names = names_in(node)
        taken = names.union(self.binders, *map(self.scope.mentioned, names))
        constant = ast.Name(fresh_name("C", taken))
        bound = ast.Compare(call_node("Abs", f), [ast.LtE()], [ast.BinOp(constant, ast.Mult(), g)])
        over = variables.elts if isinstance(variables, ast.Tuple) else [variables]
        everywhere = call_node("ForAll", call_node("Implies", domain, bound), *over)
        return self.read(placed(call_node("Exists", everywhere, constant), node), "f")

    def binder(self, node: ast.expr, op: str, args: list[ast.expr]) -> Term:
        """A quantifier without a range keeps what its variable was declared to be."""
        term = super().binder(node, op, args)
        for name in Ambiguities(self.scope, self.binders).seemingly_indexed(term):
            element = f"{name.removesuffix(f'_{term.value}')}[{term.value}]"
            reason = f"{name} is one variable, and does not vary with {term.value}"
            self.refuse(node, f"{reason}; write {element} for an element, or rename it")
        if op == "derivative" and term.value in self.scope.definitions:
            inside = term.args[1].free.union(*map(self.scope.mentioned, term.args[1].free))
            for letter in sorted(inside & self.scope.mentioned(term.value)):
                self.refuse(node, f"{term.value} is defined by {letter}; differentiate by that")
        if term.op not in ("forall", "exists") or term.value not in self.scope.ranges:
            return term
        body, guards = (
            term.args[0],
            [abstract(r, term.value) for r in self.scope.ranges[term.value]],
        )
        if term.op == "exists":
            return term.with_args([conjunction([*guards, body])])
        if body.op == "implies":
            guards, body = [*guards, body.args[0]], body.args[1]
        return term.with_args([implies(conjunction(guards), body)])

    # Defined letters, function symbols and random variables

    def symbol(self, node: ast.expr, name: str, args: Sequence[ast.expr], sort: str) -> Term:
        scope = self.scope
        if name in scope.functions and not args:
            self.refuse(node, f"{name} is a function; apply it, or write Lambda(x, {name}(x))")
        values = [self.read(arg) for arg in args]
        if name in scope.random:
            values.append(self.variable(OUTCOME))
        if name in scope.definitions:
            count, body = parameters_and_body(scope.definitions[name])
            if count != len(values):
                count -= name in scope.random
                self.refuse(node, f"{name} takes {count} argument(s), not {len(args)}")
            sort = body.sort
            for place, argument in enumerate(args):
                if scope.random and scope.averages(name, place) and self.is_random(argument):
                    reason = f"{name} takes a mean over the outcome, in which a random argument"
                    self.refuse(argument, f"{reason} would be held fixed; write {name} out")
            for letter in self.averaged(name):
                self.refuse(node, f"{name} is taken over the law of {letter}; bind another letter")
            if self.varies(name) or (sort == "f" and not values):
                term = self.expansion(name, {})
                for value in values:
                    term = fill(term.args[0], value)
                return self.without_capture(term)
        if not values:
            return var(name)
        return make("holds" if sort == "f" else "call", *values, value=name)

    def is_random(self, node: ast.expr) -> bool:
        """Whether its value depends on the outcome, and is not just a mean of what does."""
        outer, self.binders = self.binders, [b for b in self.binders if b != OUTCOME]
        try:
            return OUTCOME not in names_in(node) and OUTCOME in self.read(node).free
        finally:
            self.binders = outer

    def without_capture(self, term: Term) -> Term:
        """Renames a bound letter that a defined one in its body only seems to mention."""

        def visit(part: Term, level: int, walk: Visit) -> Term | None:
            if part.op not in BINDERS:
                return None
            taken = part.free.union(*map(self.scope.mentioned, part.free))
            name = fresh_name(part.value, taken) if part.value in taken - part.free else part.value
            return make(part.op, *[walk(arg, level) for arg in part.args], value=name)

        return transform(term, visit)

    def variable(self, name: str, deeper: int = 0) -> Term:
        if name not in self.binders:
            return var(name)
        return make("bound", value=self.binders[::-1].index(name) + deeper)

    def varies(self, name: str) -> bool:
        return bool(self.binders) and not self.scope.mentioned(name).isdisjoint(self.binders)

    def averaged(self, name: str) -> list[str]:
        """The bound random letters that stand in a definition under a mean or a probability."""
        scope, hidden = self.scope, self.scope.random.intersection(self.binders)
        names = [name, *scope.mentioned(name)] if hidden else []
        bodies = [
            parameters_and_body(scope.definitions[n])[1] for n in names if n in scope.definitions
        ]
        means = [part for part in subterms(*bodies) if part.op in BINDERS and part.value == OUTCOME]
        inside = {letter for mean in means for letter in mean.free}
        return sorted(hidden & inside.union(*map(scope.mentioned, inside)))

    def expansion(self, name: str, done: dict[str, Term]) -> Term:
        """A definition written out, so that it varies with the bound letters that it mentions."""
        definition = self.scope.definitions[name]
        values: dict[str, Term] = {}
        for letter in definition.free:
            if letter in self.binders and letter in self.scope.random:
                values[letter] = make("lambda", self.variable(letter, deeper=1))
            elif letter in self.binders:
                values[letter] = self.variable(letter)
            elif self.varies(letter):
                values[letter] = done.get(letter) or self.expansion(letter, done)
        done[name] = substitute(definition, values)
        return done[name]


def names_in(node: ast.expr) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _rounded(node: ast.expr) -> ast.Call | None:
    match node:
        case ast.Call(ast.Name("Approx"), [_]):
            return node
    return None
