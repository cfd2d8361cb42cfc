"""Terms as text in the statement syntax.

`read(show(term))` is the very term for whatever the kernel's reader can produce. Any other term
comes back equal in value: a bound name that would capture is changed, a fraction becomes a
quotient, and a sum or product that is nested on the left is flattened.
"""

from collections.abc import Container, Iterable
from functools import lru_cache
from keyword import iskeyword

from flint import fmpq, fmpz

from ..kernel.errors import TooLarge
from ..kernel.signature import BINDERS, OPERATORS
from ..kernel.syntax import CONSTANTS, MAX_CHARACTERS, OVER_A_SET
from ..kernel.terms import Term
from .sugar import sugared

OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "in": "in"}
RESERVED = frozenset([*CONSTANTS, "oo"])
_WORDS = {term.op: name for name, term in CONSTANTS.items()}
_WORDS |= {"true": "True", "false": "False", "undefined": "Piecewise((0, False))"}
_INFIX = {"add": (" + ", SUM), "sub": (" - ", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
# Operators that are written with another's name, and the limits that stand around their own.
_VARIANTS: dict[str, tuple[str, list[str], list[str]]] = {
    "forall_in": ("ForAll", [], []),
    "exists_in": ("Exists", [], []),
    "integral_from": ("Integral", [], ["oo"]),
    "integral_to": ("Integral", ["-oo"], []),
    "integral_all": ("Integral", ["-oo"], ["oo"]),
    "limit": ("Limit", [], ["oo"]),
    "from": ("Between", [], ["oo"]),
    "logb": ("log", [], []),
}
_MOST_ZEROS = 20


@lru_cache(maxsize=1 << 12)  # a statement is shown when it is read, logged and reported
def show(term: Term) -> str:
    """The term as it was written."""
    return _Printer().text(term)


def readable(term: Term) -> str:
    """A term in core operators as one would write it, cut short if it is too long to print."""
    try:
        return show(sugared(term))
    except TooLarge:
        return "(a term that is too long to print)"


def statement_of(term: Term, defined: str | None) -> str:
    """A formula, or the definition of a letter: `g(n) := n**2`."""
    if defined is None:
        return show(term)
    printer = _Printer()
    while term.op == "lambda":
        printer.names.append(printer.variable(term))
        term = term.args[0]
    parameters = f"({', '.join(printer.names)})" if printer.names else ""
    return f"{defined}{parameters} := {printer.text(term)}"


def fresh_name(name: str, taken: Container[str]) -> str:
    candidate, count = name, 0
    while candidate in taken or candidate in RESERVED:
        count += 1
        candidate = f"{name}{count}"
    return candidate


def cases_of(term: Term) -> tuple[list[tuple[Term, Term]], Term | None]:
    """Each value of a nested `if` with its condition, and the value that it has otherwise."""
    cases = []
    while term.op == "if":
        condition, value, term = term.args
        cases.append((value, condition))
    return cases, None if term.op == "undefined" else term


def _decimal(number: fmpq) -> str | None:
    """A number that is not negative as a decimal, if that ends."""
    places = 0 if number.q == 1 else number.q.bit_length()
    scaled = number * fmpz(10) ** places
    if scaled.q != 1:
        return None
    padded = str(scaled.p)
    digits = padded.rstrip("0") or "0"
    exponent = len(padded) - len(digits) - places
    if exponent > _MOST_ZEROS or -exponent - len(digits) > _MOST_ZEROS:
        return f"{digits}e{exponent}"
    if exponent >= 0:
        return digits + "0" * exponent
    digits = digits.rjust(1 - exponent, "0")
    return f"{digits[:exponent]}.{digits[exponent:]}"


def _link(term: Term) -> tuple[Term, str, Term] | None:
    if term.op == "not" and term.args[0].op == "in":
        return term.args[0].args[0], "not in", term.args[0].args[1]
    return (term.args[0], RELATIONS[term.op], term.args[1]) if term.op in RELATIONS else None


def _outer_indices(terms: Iterable[Term]) -> set[int]:
    """The de Bruijn indices that reach out of the terms."""
    found, seen, stack = set(), set(), [(term, 0) for term in terms]
    while stack:
        term, level = place = stack.pop()
        if term.loose > level and place not in seen:
            seen.add(place)
            if term.op == "bound":
                found.add(term.value - level)
            outside = BINDERS.get(term.op, len(term.args))
            stack += [(arg, level + (i >= outside)) for i, arg in enumerate(term.args)]
    return found


class _Printer:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.printed = 0

    def text(self, term: Term, least: int = OR) -> str:
        self.printed += 1  # terms share parts, so a small one can have an endless text
        if self.printed > MAX_CHARACTERS:
            raise TooLarge(f"a term has more than {MAX_CHARACTERS:,} parts")
        text, strength = self.form(term)
        self.printed += 0 if term.args else len(text) >> 4  # a long name or numeral is many parts
        return text if strength >= least else f"({text})"

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.text(term) for term in terms])

    def form(self, term: Term) -> tuple[str, int]:
        op, args = term.op, term.args
        if chain := self.chain(args if op == "and" and len(args) > 1 else (term,)):
            return chain, RELATION
        if op in _INFIX:
            sign, strength = _INFIX[op]
            rest = [self.text(arg, POWER if arg.op == "neg" else strength + 1) for arg in args[1:]]
            return sign.join([self.text(args[0], strength), *rest]), strength
        match op:
            case "num":
                return self.number(term.value)
            case "neg":
                return f"-{self.text(args[0], POWER)}", SIGN
            case "pow":
                return f"{self.text(args[0], ATOM)}**{self.text(args[1], ATOM)}", POWER
            case "not":
                return f"not {self.text(args[0], SUM)}", NOT
            case "and" | "or" if len(args) > 1:
                parts = [self.text(arg, NOT) for arg in args]
                return f" {op} ".join(parts), AND if op == "and" else OR
            case "schema":
                return self.form(args[0])
        return self.atom(term), ATOM

    def chain(self, formulas: tuple[Term, ...]) -> str | None:
        links = [link for formula in formulas if (link := _link(formula))]
        if len(links) < len(formulas) or any(
            links[i - 1][2] is not links[i][0] for i in range(1, len(links))
        ):
            return None
        rest = [f"{sign} {self.text(right, SUM)}" for _, sign, right in links]
        return " ".join([self.text(links[0][0], SUM), *rest])

    def number(self, value: fmpq) -> tuple[str, int]:
        decimal = _decimal(abs(value))
        if decimal is None:
            return str(value), PRODUCT
        return (f"-{decimal}", SIGN) if value < 0 else (decimal, ATOM)

    def atom(self, term: Term) -> str:
        op, args = term.op, term.args
        match op:
            case "var":
                return str(term.value)
            case "bound":
                return self.names[-1 - term.value] if term.value < len(self.names) else "_"
            case "call" | "holds":
                return f"{term.value}({self.listed(args)})"
            case "at":
                return f"{self.text(args[0], ATOM)}[{self.text(args[1])}]"
            case "pair":
                return f"({self.listed(args)})"
            case "set":
                return f"{{{self.listed(args)}}}"
            case "if":
                return self.piecewise(term)
        if op in _WORDS:
            return _WORDS[op]
        if op in BINDERS:
            return self.binder(term)
        name, _, after = _VARIANTS.get(op, (OPERATORS[op].name, [], []))
        return f"{name}({', '.join([self.listed(args), *after])})"

    def piecewise(self, term: Term) -> str:
        cases, otherwise = cases_of(term)
        pieces = [f"({self.listed(case)})" for case in cases]
        if otherwise:
            pieces.append(f"({self.text(otherwise)}, True)")
        return f"Piecewise({', '.join(pieces)})"

    def variable(self, binder: Term) -> str:
        """The author's name for a bound variable, unless it would capture something."""
        bodies = binder.args[BINDERS[binder.op] :]
        taken = {name for body in bodies for name in body.free}
        name: str = binder.value or ""
        if not name.isidentifier() or iskeyword(name):
            usual = "k" if binder.op in ("sum", "product") else "x"
            return fresh_name(usual, taken | {*self.names} | binder.free)
        reached = [i for i in _outer_indices(bodies) if 0 < i <= len(self.names)]
        return fresh_name(name, taken | {self.names[-i] for i in reached})

    def binder(self, term: Term) -> str:
        """Nested quantifiers and `Lambda`s are written as one."""
        depth, ranges = len(self.names), []
        name = _VARIANTS[term.op][0] if term.op in _VARIANTS else OPERATORS[term.op].name
        kin = [op for op in BINDERS if op.removesuffix("_in") == term.op.removesuffix("_in")]
        while True:
            variable = self.variable(term)
            ranges.append(self.range(term, variable))
            self.names.append(variable)
            bodies = term.args[BINDERS[term.op] :]
            if name not in ("ForAll", "Exists", "Lambda") or bodies[0].op not in kin:
                break
            term = bodies[0]
        inside = self.listed(bodies)
        del self.names[depth:]
        if name == "Lambda":
            parameters = ranges[0] if len(ranges) == 1 else f"({', '.join(ranges)})"
            # A bare p(x) would be read as a value here.
            inside = f"And({inside})" if bodies[0].op == "holds" else inside
            return f"Lambda({parameters}, {inside})"
        return f"{name}({inside}, {', '.join(reversed(ranges))})"

    def range(self, term: Term, variable: str) -> str:
        outer = term.args[: BINDERS[term.op]]
        _, before, after = _VARIANTS.get(term.op, ("", [], []))
        if term.op in OVER_A_SET and outer[0].op in ("between", "from"):
            outer, after = outer[0].args, ["oo"] * (outer[0].op == "from")
        limits = [*before, *[self.text(arg) for arg in outer], *after]
        if not limits or (term.op == "derivative" and limits == [variable]):
            return variable
        return f"({', '.join([variable, *limits])})"
