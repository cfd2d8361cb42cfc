"""Prints a term as LaTeX, with the brackets that leave it one reading."""

from __future__ import annotations

import re
from collections import Counter

from flint import fmpq

from ...kernel.signature import BINDERS, OPERATORS
from ...kernel.terms import Term, fill, substitute, subterms, var
from ..printer import cases_of
from .names import ACCENTS, ALIASES, GREEK, canonical

# How tightly a printed form holds together.
QUANTIFIED, IMPLICATION, OR, AND, RELATION, SUM, OPERATOR, PRODUCT, POWER, ATOM = range(10)

_FONTS = {"cal": "mathcal", "bb": "mathbb", "bf": "mathbf", "frak": "mathfrak"}
_MARKS = {"prime": r"\prime", "star": "*", "dagger": r"\dagger", "plus": "+", "minus": "-"}
_CONSTANTS = {
    "pi": r"\pi", "e": "e", "true": r"\mathrm{true}", "false": r"\mathrm{false}",
    "empty": r"\emptyset", "undefined": r"\mathrm{undefined}",
}  # fmt: skip
_RELATIONS = {
    "lt": "<", "le": r"\le", "gt": ">", "ge": r"\ge", "eq": "=", "ne": r"\ne", "in": r"\in",
    "subset": r"\subseteq", "independent": r"\perp",
}  # fmt: skip
_CONNECTIVES = {
    "and": (r" \land ", AND), "or": (r" \lor ", OR), "implies": (r" \implies ", IMPLICATION),
    "iff": (r" \iff ", IMPLICATION),
}  # fmt: skip
_FUNCTIONS = {
    **{op: "\\" + op for op in ("log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "min", "max")},
    "exp": r"\exp", "atan": r"\arctan", "gamma": r"\Gamma",
}  # fmt: skip
# In these forms #0 and #1 are the arguments, and # alone is the bound variable.
_FORMS = {
    "div": (r"\frac{#0}{#1}", PRODUCT), "sqrt": (r"\sqrt{#0}", POWER),
    "abs": (r"\left|#0\right|", ATOM), "card": (r"\left|#0\right|", ATOM),
    "floor": (r"\left\lfloor #0\right\rfloor", ATOM), "binomial": (r"\binom{#0}{#1}", ATOM),
    "ceiling": (r"\left\lceil #0\right\rceil", ATOM), "pair": (r"\left(#0, #1\right)", ATOM),
    "logb": (r"\log_{#1}\left(#0\right)", POWER), "interval": (r"\left[#0, #1\right]", ATOM),
    "indicator": (r"\mathbf{1}\left\{#0\right\}", POWER), "not": (r"\neg\left(#0\right)", RELATION),
    "integer": (r"#0 \in \mathbb{Z}", RELATION), "between": (r"\{#0, \ldots, #1\}", ATOM),
    "from": (r"\{#0, \ldots\}", ATOM), "insert": (r"\{#0\} \cup #1", SUM),
    "kl": (r"D\left(#0 \,\Vert\, #1\right)", POWER), "schema": ("#0", QUANTIFIED),
    "lambda": (r"# \mapsto #0", QUANTIFIED), "forall": (r"\forall #:\ #0", QUANTIFIED),
    "exists": (r"\exists #:\ #0", QUANTIFIED), "forall_in": (r"\forall # \in #0:\ #1", QUANTIFIED),
    "exists_in": (r"\exists # \in #0:\ #1", QUANTIFIED),
    "filter": (r"\left\{# \in #0 : #1\right\}", ATOM),
    "image": (r"\left\{#1 : # \in #0\right\}", ATOM), "map": (r"\left(#1\right)_{# \in #0}", POWER),
    "integral": (r"\int_{#0}^{#1} #2 \,\mathrm{d}#", OPERATOR),
    "integral_from": (r"\int_{#0}^{\infty} #1 \,\mathrm{d}#", OPERATOR),
    "integral_to": (r"\int_{-\infty}^{#0} #1 \,\mathrm{d}#", OPERATOR),
    "integral_all": (r"\int_{-\infty}^{\infty} #0 \,\mathrm{d}#", OPERATOR),
    "limit": (r"\lim_{# \to \infty} \left(#0\right)", OPERATOR),
    "expect": (r"\mathbb{E}_{# \sim #0}\left[#1\right]", POWER),
    "probability": (r"\mathbb{P}_{# \sim #0}\left[#1\right]", POWER),
    "variance": (r"\operatorname{Var}_{# \sim #0}\left[#1\right]", POWER),
    "entropy": (r"H_{# \sim #0}\left(#1 \mid #2\right)", POWER),
    "information": (r"I_{# \sim #0}\left(#1; #2\right)", POWER),
}  # fmt: skip
_TYPED = "`"
_BIG = {"sum": r"\sum", "product": r"\prod", "sup": r"\sup", "inf": r"\inf"}


def to_latex(term: Term) -> str:
    return _printed(term)[0]


def distinct(term: Term) -> Term:
    """With the letters that would look alike, such as `x1` and `x_1`, marked to stand as typed."""
    parts = list(subterms(term))
    names = sorted({part.value for part in parts if part.op == "var"})
    looks = Counter([*map(_name, names), *[_CONSTANTS[p.op] for p in parts if p.op in _CONSTANTS]])
    return substitute(term, {name: var(_TYPED + name) for name in names if looks[_name(name)] > 1})


def _name(name: str) -> str:
    if name.startswith(_TYPED):
        return r"\mathtt{" + r"\_".join(re.findall(r"[^\W_]+", name)) + "}"
    variants = {ALIASES[word]: word for word in re.findall("var[a-z]+", name) if word in ALIASES}
    parts = [variants.get(part, part) for part in canonical(name).split("_")]
    wrappers = []
    while len(parts) > 1 and (parts[0] in ACCENTS or parts[0] in _FONTS):
        wrappers.append(parts.pop(0))
    text = _word(parts.pop(0))
    for wrapper in reversed(wrappers):
        text = f"\\{_FONTS.get(wrapper, wrapper)}{{{text}}}"
    marks = []
    while parts and parts[0] in _MARKS:
        marks.append(_MARKS[parts.pop(0)])
    text += f"_{{{','.join(map(_word, parts))}}}" if parts else ""
    return text + (f"^{{{' '.join(marks)}}}" if marks else "")


def _word(word: str) -> str:
    if word in GREEK or (word.startswith("var") and word in ALIASES):
        return r"\lambda" if word == "lam" else "\\" + word
    word = re.sub(r"\W", "", word)
    return word if len(word) == 1 or word.isdigit() else rf"\mathrm{{{word}}}"


def _number(value: fmpq) -> tuple[str, int]:
    if value < 0:
        return "-" + _number(-value)[0], SUM
    for places in range(13):
        if (value * 10**places).q == 1:
            return _decimal(value, places), ATOM
    return rf"\frac{{{value.p}}}{{{value.q}}}", PRODUCT


def _decimal(value: fmpq, places: int) -> str:
    digits = str((abs(value) * 10**places).p).rjust(places + 1, "0")
    return "-" * (value < 0) + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def _bracketed(text: str) -> str:
    return rf"\left({text}\right)"


def _at_least(level: int, term: Term) -> str:
    text, own = _printed(term)
    return text if own >= level else _bracketed(text)


def _listed(terms: tuple[Term, ...] | list[Term]) -> str:
    return ", ".join(map(to_latex, terms))


def _printed(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op in BINDERS:
        return _binder(term)
    if op in _FORMS:
        return _filled(op, list(args))
    if op in _RELATIONS:
        return f"{to_latex(args[0])} {_RELATIONS[op]} {to_latex(args[1])}", RELATION
    if op in _CONNECTIVES:
        sign, level = _CONNECTIVES[op]
        return sign.join(_at_least(level + 1, arg) for arg in args), level
    match op:
        case "num":
            return _number(term.value)
        case "var":
            text = _name(term.value)
            return text, POWER if "^" in text else ATOM
        case "bound":
            return rf"\square_{{{term.value}}}", ATOM
        case "add" | "sub":
            return _sum(term), SUM
        case "neg":
            return "-" + _at_least(POWER if args[0].op == "mul" else PRODUCT, args[0]), SUM
        case "mul":
            return _product(args), SUM if args[0].op == "neg" else PRODUCT
        case "pow":
            exponent = to_latex(args[1])
            return f"{_at_least(ATOM, args[0])}^{{{exponent}}}", POWER
        case "factorial":
            return _at_least(ATOM, args[0]) + "!", POWER
        case "at":
            return _element(*args), ATOM
        case "set":
            return rf"\left\{{{_listed(args)}\right\}}", ATOM
        case "complement":
            return rf"{_at_least(PRODUCT, args[0])} \setminus {_at_least(PRODUCT, args[1])}", SUM
        case "approx":
            return _approximation(*args), RELATION
        case "if":
            return _cases(term), PRODUCT
    if op in _CONSTANTS:
        return _CONSTANTS[op], ATOM
    head = _name(term.value) if op in ("call", "holds") else _FUNCTIONS.get(op) or _operator(op)
    return head + _bracketed(_listed(args)), POWER


def _operator(op: str) -> str:
    return rf"\operatorname{{{OPERATORS[op].name or op}}}"


def _filled(op: str, args: list[Term], variable: str = "") -> tuple[str, int]:
    form, level = _FORMS[op]
    texts = [to_latex(arg) for arg in args]
    return re.sub(r"#(\d?)", lambda hole: texts[int(hole[1])] if hole[1] else variable, form), level


def _sum(term: Term) -> str:
    first, *rest = term.args
    parts = [_at_least(PRODUCT if first.op in BINDERS else SUM, first)]
    parts += [_at_least(PRODUCT, part) for part in rest]
    return (" + " if term.op == "add" else " - ").join(parts)


def _element(sequence: Term, index: Term) -> str:
    base = to_latex(sequence)
    is_letter = sequence.op == "var" and not {"_", "^"} & set(base)
    return f"{base if is_letter else _bracketed(base)}_{{{to_latex(index)}}}"


def _product(factors: tuple[Term, ...]) -> str:
    first, *rest = factors
    printed = [_at_least(SUM if first.op == "neg" else PRODUCT, first)]
    for before, factor in zip(factors, rest, strict=False):
        text = _at_least(POWER if factor.op == "mul" else PRODUCT, factor)
        before = before.args[0] if before.op == "neg" else before
        # Side by side, these could be read as a number, a call or a differential.
        is_bracket = text.startswith((r"\left(", r"\left[", r"\left\{", r"\{"))
        needs_dot = text[0].isdigit() or (is_bracket and before.op != "num")
        needs_dot |= before.op == "num" and text.startswith(r"\frac")
        needs_dot |= before.op == "var" and before.value in ("d", "E", "E_")
        printed += [r"\cdot", text] if needs_dot else [text]
    return " ".join(printed)


def _approximation(value: Term, printed: Term, tolerance: Term) -> str:
    if printed.op == tolerance.op == "num":
        for places in range(40):
            if tolerance.value * 2 * 10**places == 1 and (printed.value * 10**places).q == 1:
                return rf"{to_latex(value)} \approx {_decimal(printed.value, places)}"
    return rf"{to_latex(value)} \approx {to_latex(printed)} \pm {_at_least(PRODUCT, tolerance)}"


def _cases(term: Term) -> str:
    cases, otherwise = cases_of(term)
    rows = [rf"{to_latex(value)} & \text{{if }} {to_latex(when)}" for value, when in cases]
    if otherwise:
        rows.append(rf"{to_latex(otherwise)} & \text{{otherwise}}")
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _binder(term: Term) -> tuple[str, int]:
    op, outer = term.op, term.args[: BINDERS[term.op]]
    bodies = term.args[len(outer) :]
    name = term.value or "t"
    while any(canonical(name) == canonical(taken) for body in bodies for taken in body.free):
        name += "_prime"
    bodies = tuple(fill(body, var(name)) for body in bodies)
    variable = _name(name)
    if op in _FORMS:
        return _filled(op, [*outer, *bodies], variable)
    if op in _BIG:
        domain = outer[0]
        limits = rf"_{{{variable} \in {to_latex(domain)}}}"
        if domain.op in ("between", "from"):
            upper = to_latex(domain.args[1]) if domain.op == "between" else r"\infty"
            limits = f"_{{{variable} = {to_latex(domain.args[0])}}}^{{{upper}}}"
        body = _at_least(PRODUCT if op == "sum" else POWER, bodies[0])
        return f"{_BIG[op]}{limits} {body}", OPERATOR
    if op == "derivative":
        text = rf"\frac{{\partial}}{{\partial {variable}}} {_at_least(POWER, bodies[0])}"
        if outer[0] is not var(name):
            text = rf"\left.{text}\right|_{{{variable} = {to_latex(outer[0])}}}"
        return text, OPERATOR
    function = rf"{variable} \mapsto {_listed(bodies)}"
    return _operator(op) + _bracketed(f"{function}; {_listed(outer)}"), POWER
