"""Derivatives of elementary terms, with the conditions under which they are right."""

from .errors import Rejected, require
from .terms import ONE, TWO, ZERO, Term, eq, fill, integer_exponent, le, lt, make, not_, subterms

_SMOOTH = ("bound", "add", "mul", "exp", "sin", "cos", "atan", "erf")


def conditions(body: Term, smooth: bool) -> list[Term]:
    """What makes a binder's body differentiable at a point, or continuous on an interval.

    The body has no bound variable but its own. Conditions for `smooth` are open ones, so they
    hold near any point at which they hold.
    """
    found = []
    for term in subterms(body, enter=lambda part: part.loose and part.op != "derivative"):
        if not term.loose or term.op in _SMOOTH:
            continue
        exponent = integer_exponent(term)
        if exponent is not None:
            found += [not_(eq(term.args[0], ZERO))] if exponent < 0 else []
        elif term.op == "div":
            found.append(not_(eq(term.args[1], ZERO)))
        elif term.op in ("log", "pow") or (term.op == "sqrt" and smooth):
            found.append(lt(ZERO, term.args[0]))
        elif term.op == "sqrt":
            found.append(le(ZERO, term.args[0]))
        elif term.op == "derivative":
            at, inner = term.args
            found += [fill(condition, at) for condition in conditions(inner, smooth=True)]
            found += conditions(at, smooth) + conditions(_worked_out(term), smooth)
        elif term.op == "max":
            found += [not_(eq(*term.args))] if smooth else []
        else:
            raise Rejected(f"{term.op} is not an elementary function")
    return list(dict.fromkeys(found))


def derivative(body: Term) -> Term:
    """The derivative of a binder's body, wherever its `conditions` hold."""
    slopes: dict[Term, Term] = {}

    def slope(term: Term) -> Term:
        if term.op == "derivative" and term.loose:
            return slope(_worked_out(term))
        if term not in slopes:
            slopes[term] = _rule(term, [slope(arg) for arg in term.args]) if term.loose else ZERO
        return slopes[term]

    return slope(body)


def _worked_out(term: Term) -> Term:
    """A derivative within a body. It equals this wherever its own body's conditions hold."""
    require(term.args[1].loose <= 1, "a derivative in two variables is not elementary")
    return fill(derivative(term.args[1]), term.args[0])


def _rule(term: Term, slopes: list[Term]) -> Term:
    if term.op == "bound":
        return ONE
    args, u, du, exponent = term.args, term.args[0], slopes[0], integer_exponent(term)
    if exponent is not None:
        return args[1] * u ** (exponent - 1) * du if exponent else ZERO
    match term.op:
        case "add":
            return make("add", *slopes)
        case "mul":
            moving = [i for i, arg in enumerate(args) if arg.loose]
            return make("add", *[make("mul", *args[:i], slopes[i], *args[i + 1 :]) for i in moving])
        case "div":
            return (du - term * slopes[1]) / args[1]
        case "pow":
            return term * (slopes[1] * make("log", u) + args[1] * du / u)
        case "max":
            return make("if", lt(u, args[1]), slopes[1], du)
        case "exp":
            return term * du
        case "log":
            return du / u
        case "sqrt":
            return du / (TWO * term)
        case "sin":
            return make("cos", u) * du
        case "cos":
            return -make("sin", u) * du
        case "atan":
            return du / (ONE + u**2)
        case "erf":
            return TWO * make("exp", -(u**2)) / make("sqrt", make("pi")) * du
    raise Rejected(f"{term.op} is not an elementary function")
