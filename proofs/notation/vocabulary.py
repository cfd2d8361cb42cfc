"""The words of the statement syntax, to import for use in lambdas. They need no sympy."""

from __future__ import annotations

from typing import Any, NoReturn

from ..errors import NotationError
from ..kernel.signature import OPERATORS


class Word:
    """Stands for its name in a lambda, which is read and never run."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *args: object, **keywords: object) -> NoReturn:
        remedy = f"write `lambda: {self.name}(...)`"
        raise NotationError(f"{self.name} has a meaning only inside a statement; {remedy}")


Abs: Any
And: Any
Approx: Any
atan: Any
Bernoulli: Any
Between: Any
BigO: Any
binomial: Any
Card: Any
ceiling: Any
Complement: Any
ConditionalLaw: Any
Continuous: Any
cos: Any
cosh: Any
Derivative: Any
Differentiable: Any
E: Any
EmptySet: Any
Entropy: Any
Eq: Any
Equivalent: Any
erf: Any
Exists: Any
exp: Any
Expectation: Any
factorial: Any
Filter: Any
Finite: Any
FiniteKL: Any
FiniteSet: Any
floor: Any
ForAll: Any
gamma: Any
Ge: Any
Growth: Any
Gt: Any
HasVCDimension: Any
IID: Any
Image: Any
Implies: Any
Independent: Any
Indicator: Any
Inf: Any
Insert: Any
Integrable: Any
IntegrableOn: Any
Integral: Any
Interval: Any
IsInteger: Any
Joint: Any
KL: Any
Lambda: Any
Law: Any
Le: Any
Limit: Any
log: Any
Lt: Any
Map: Any
Maps: Any
Max: Any
Measurable: Any
Min: Any
MutualInformation: Any
Ne: Any
Normal: Any
Not: Any
oo: Any
Or: Any
pi: Any
Piecewise: Any
Probability: Any
Product: Any
Replace: Any
sin: Any
sinh: Any
sqrt: Any
Step: Any
Subset: Any
Sum: Any
Sup: Any
tan: Any
tanh: Any
Tends: Any
TV: Any
Uniform: Any
Variance: Any

# The functions of one number, which a formula and sympy know by the same name.
FUNCTIONS = [op for op, operator in OPERATORS.items() if operator[:2] == (op, "v")]
WORDS = {name: Word(name) for name in (*__annotations__, *FUNCTIONS)}
globals().update(WORDS)
