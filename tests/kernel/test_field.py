"""The limits of polynomial arithmetic."""

import pytest

from proofs.kernel.errors import TooLarge
from proofs.kernel.field import MAX_DEGREE, Field
from proofs.kernel.terms import var


def test_a_product_with_an_atom_keeps_to_the_limit_on_degree():
    x = var("x")
    assert Field([x]).value(x ** (MAX_DEGREE - 1) * x)[0].total_degree() == MAX_DEGREE
    with pytest.raises(TooLarge):
        Field([x]).value(x**MAX_DEGREE * x)
