"""The grammar of expressions: sums, products, powers and what they are made of."""

from __future__ import annotations

from flint import fmpq

from ....kernel.terms import ONE, Term, make, num
from .. import draft
from ..lexing.brackets import CLOSERS, Span, cut
from ..lexing.tokens import Token
from . import binders, calculus, functions, groups, numerals, series, symbols
from .cursor import Cursor

STARTS_OPERAND = frozenset(CLOSERS) | {
    "letter", "word", "phrase", "accent", "digit", ".", "fraction", "frac", "binom", "sqrt",
    "function", "big", "dots", "infinity", "empty", "nabla", "partial", "negation", "|", "‖",
}  # fmt: skip
_ATOMS = {"dots": draft.DOTS, "infinity": draft.INFINITY, "empty": make("empty")}


class Parser(Cursor):
    """Reads spans of tokens into drafts. The names given to it are canonical."""

    def __init__(
        self,
        text: str,
        tokens: list[Token],
        variables: frozenset[str],
        functions: frozenset[str],
        is_statement: bool = False,
    ) -> None:
        super().__init__(text, tokens)
        self.variables, self.functions = variables, functions
        self.is_statement = is_statement  # it stands alone, so no custom may be presumed
        self.families: frozenset[str] = frozenset()  # a statement's letters that take indices
        self.log_base: Term | None = None
        self.lone_letters = symbols.lone_letters(tokens)
        self.units: dict[Term, fmpq] = {}  # the last printed place of each numeral
        self.restart([])

    def restart(self, script: list[bool]) -> None:
        self.script, self.choices = script, {}
        self.bound: list[str] = []
        self.open_bar = ""
        self.integrals: list[list[str]] = []  # for each open integral, its variable once found

    def value(self, span: Span) -> Term:
        """The expression that fills a span."""
        if span[1] - span[0] == 1 and self.tokens[span[0]].kind == "*":
            return draft.PLACEHOLDER
        outer, self.open_bar = self.open_bar, ""
        infix = self.places(span, "over", "choose")
        if len(infix) == 1:
            op = "div" if self.tokens[infix[0]].kind == "over" else "binomial"
            term = make(op, *map(self.value, cut(span, infix)))
        else:
            term = self.within(span, self.sum)
        self.open_bar = outer
        return term

    def sum(self, until: int | None = None, first: Term | None = None) -> Term:
        terms = [first or self.signed()]
        while self.kind() in ("+", "-", "additive") and (until is None or self.at < until):
            sign = self.take()
            other = self.signed()
            if sign.kind == "+":
                terms.append(other)
            elif sign.kind == "-":
                terms = [make("sub", draft.chained("add", *terms), other)]
            else:
                terms = [draft.opaque(sign.text, draft.chained("add", *terms), other)]
        return series.completed(draft.chained("add", *terms), "add")

    def signed(self) -> Term:
        if self.word() in ("plus_minus", "minus_plus"):
            return draft.opaque(self.take().text, self.signed())
        self.accept("+")
        return self.product()

    def product(self) -> Term:
        factors = [self.signed_factor()]
        while True:
            if self.accept("/"):
                factors = [make("div", draft.chained("mul", *factors), self.divisor())]
            elif self.kind() == "multiplicative":
                name = self.take().text
                factors = [draft.opaque(name, draft.chained("mul", *factors), self.factor())]
            elif self.accept("*"):
                factors.append(self.signed_factor())
            elif self.factor_follows():
                factors.append(self.factor())
            else:
                return series.completed(draft.chained("mul", *factors), "mul")

    def signed_factor(self) -> Term:
        return make("neg", self.factor()) if self.accept("-") else self.factor()

    def divisor(self) -> Term:
        return self.perhaps_extended(self.signed_factor(), "how far a slash reaches")

    def perhaps_extended(self, first: Term, doubt: str) -> Term:
        """A factor, or in the other reading its product with the factors that touch it."""
        factors = [first]
        if self.factor_follows() and self.choose(doubt):
            while self.factor_follows():
                factors.append(self.factor())
        return draft.chained("mul", *factors)

    def factor_follows(self) -> bool:
        kind = self.kind()
        if kind not in STARTS_OPERAND or calculus.at_differential(self):
            return False
        if kind != self.open_bar:
            return True
        # This bar closes, unless it opens an inner pair as in |a|b|c|.
        may_open = self.kind(1) in ("letter", "digit", "accent", "(", "frac", "sqrt")
        later = may_open and len(self.places((self.at + 1, self.end), kind)) >= 2
        return later and self.choose("which bars pair up")

    def factor(self) -> Term:
        return self.postfixed(self.primary())

    def postfixed(self, term: Term) -> Term:
        raised = False
        while True:
            if self.accept("^"):
                if raised:
                    self.refuse("a double superscript needs brackets")
                term, raised = self.raised(term), True
            elif self.accept("!"):
                double = self.accept("!")
                term = draft.opaque("double_factorial", term) if double else make("factorial", term)
            elif self.accept("%"):
                unit, term = self.units.get(term), make("div", term, num(100))
                if unit:
                    self.units[term] = unit / 100
            elif self.accept("'"):
                term = draft.opaque("prime", term)
            elif self.kind() == "mark":
                term = draft.opaque(self.take().text, term)
            elif self.accept("_"):
                mark = symbols.mark(self, raised=False)
                indices = [] if mark else symbols.indices(self)
                term = draft.opaque(f"lower_{mark}" if mark else "indexed", term, *indices)
            else:
                return term

    def raised(self, base: Term) -> Term:
        mark = symbols.mark(self)
        return draft.opaque(mark, base) if mark else make("pow", base, self.exponent())

    def exponent(self) -> Term:
        """A script as TeX takes it, or as people type it: `x^-1`, `10^12`, `N^(1/2)`."""
        if self.accept("-"):
            return self.perhaps_extended(make("neg", self.exponent()), "how long a script is")
        if self.kind() == "digit":
            longer = self.kind(1) in ("digit", ".") and self.touches(1)
            if longer and (
                self.kind(1) == "." or self.word(1) == "0" or self.choose("how long a script is")
            ):
                return self.numeral()
        elif self.kind() in ("frac", "binom", "sqrt", "function"):
            return self.primary()
        return self.value(self.take_argument())

    def touches(self, ahead: int) -> bool:
        return self.tokens[self.at + ahead - 1].end >= self.tokens[self.at + ahead].start

    def numeral(self) -> Term:
        value, unit = numerals.read(self)
        self.units[num(value)] = unit
        return num(value)

    def primary(self) -> Term:
        kind = self.kind()
        if self.word() in binders.LETTERS and (self.kind(1), self.kind(2)) == ("_", "{"):
            lower = self.at + 3, self.tokens[self.at + 2].partner
            kind = "big" if self.places(lower, "relation") else kind
        if kind in ("letter", "word", "phrase", "accent"):
            return symbols.read(self)
        if kind in ("digit", "."):
            return self.number()
        if kind in CLOSERS or kind in ("|", "‖"):
            return groups.read(self)
        if kind == "function":
            return functions.read(self)
        if kind == "big":
            return binders.read(self)
        if kind == "frac":
            return calculus.differential_fraction(self) or self.two_arguments("div")
        if kind == "binom":
            return self.two_arguments("binomial")
        if kind == "sqrt":
            return self.root()
        if kind == "fraction":
            return numerals.vulgar_fraction(self.take().text)
        if kind in ("nabla", "partial", "negation"):
            return self.prefixed()
        if kind not in _ATOMS:
            self.unexpected()
        return _ATOMS[self.take().kind]

    def prefixed(self) -> Term:
        """An operator such as ∇, with its scripts and the factor that it applies to."""
        name = self.take().kind
        indices = symbols.indices(self) if self.accept("_") else []
        if self.accept("^"):
            return draft.opaque(f"{name}_power", self.exponent(), *indices, self.factor())
        return draft.opaque(name, *indices, self.factor())

    def number(self) -> Term:
        term = self.numeral()
        is_round = self.kind() == "("
        if term is ONE and (event := groups.indicated(self)):
            if is_round and self.is_statement:
                self.refuse(r"write a condition with `\text{if}`, or an indicator as `\mathbf{1}`")
            return event
        if self.units[term] != 1:
            return term
        if self.kind() == "fraction":
            return make("add", term, self.primary())
        if self.kind() == "frac" and self.is_proper_fraction() and self.choose("a mixed number"):
            return make("add", term, self.primary())
        return term

    def is_proper_fraction(self) -> bool:
        start = self.at
        self.take()
        spans = [self.take_argument(), self.take_argument()]
        self.at = start
        top, bottom = ("".join(t.text for t in self.tokens[slice(*span)]) for span in spans)
        return top.isdigit() and bottom.isdigit() and (len(top), top) < (len(bottom), bottom)

    def two_arguments(self, op: str) -> Term:
        self.take()
        return make(op, self.value(self.take_argument()), self.value(self.take_argument()))

    def root(self) -> Term:
        self.take()
        degree = self.value(self.take_group()) if self.kind() == "[" else num(2)
        if self.kind() == self.kind(1) == "digit" and self.touches(1):
            self.refuse("a root of several digits needs braces")
        return functions.root(self, self.value(self.take_argument()), degree)
