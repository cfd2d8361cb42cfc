"""Solves a polynomial in atoms for one unknown, where that is easy."""

from ...kernel.terms import TWO, ZERO, Term, make, num
from .algebra import atoms, coefficients, factors, fraction, linear_in, normal, parts


def solve_for(polynomial: Term, unknown: Term) -> tuple[Term, Term] | None:
    """(slope, root), if the unknown occurs only in one increasing function that can be undone."""
    carriers = [atom for atom in atoms(polynomial) if unknown in parts(atom)]
    found = linear_in(polynomial, carriers[0]) if len(carriers) == 1 else None
    if found is None or carriers[0] is unknown:
        return found
    (slope, root), op = found, carriers[0].op
    if op not in ("log", "exp", "sqrt"):
        return None
    undone = root**2 if op == "sqrt" else make("exp" if op == "log" else "log", root)
    top, bottom = fraction(normal(carriers[0].args[0]))
    inner = None if unknown in parts(bottom) else linear_in(top, unknown)
    return inner and (slope * inner[0] / bottom, inner[1] + undone * bottom / inner[0])


def solutions(polynomial: Term, unknown: Term) -> list[Term]:
    """Roots as terms, for a product of lines, quadratics and pure powers."""
    solved = solve_for(polynomial, unknown)
    if solved is not None:
        return [solved[1]]
    found = coefficients(polynomial, unknown)
    if len(found) < 3 or any(unknown in parts(coefficient) for coefficient in found):
        return []
    pieces = [piece for piece, _ in factors(polynomial)[1] if unknown in parts(piece)]
    if len(pieces) > 1 or len(coefficients(pieces[0], unknown)) < len(found):
        return [root for piece in pieces for root in solutions(piece, unknown)]
    if len(found) == 3:
        c, b, a = found
        root = make("sqrt", normal(b * b - num(4) * a * c))
        return [(root - b) / (TWO * a), (-root - b) / (TWO * a)]
    if any(coefficient is not ZERO for coefficient in found[1:-1]):
        return []
    power, exponent = normal(-found[0] / found[-1]), normal(num(1) / num(len(found) - 1))
    return [make("pow", power, exponent), -make("pow", normal(-power), exponent)]
