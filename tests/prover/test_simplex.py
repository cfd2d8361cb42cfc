"""The exact solver of small linear programs, on seeded programs whose answer is known."""

import random

from flint import fmpq

from proofs.prover.methods.simplex import combination, usable


def added(columns, weights):
    rows = {row for column in columns for row in column}
    sums = {row: sum(w * columns[i].get(row, 0) for i, w in weights.items()) for row in rows}
    return {row: total for row, total in sums.items() if total}


def programs(seed):
    rng = random.Random(seed)
    for _ in range(200):
        rows = range(rng.randint(2, 6))
        yield (
            rng,
            [
                {row: fmpq(rng.choice([-3, -1, 1, 2])) for row in rng.sample(rows, 2)}
                for _ in range(rng.randint(1, 12))
            ],
        )


def test_a_sum_of_columns_is_found_among_the_usable_ones():
    for rng, columns in programs(1):
        target = added(columns, {i: fmpq(rng.randint(0, 2)) for i in range(len(columns))})
        kept = [columns[i] for i in usable(columns, target)]
        weights = combination(kept, target)
        assert added(kept, weights) == target and all(w > 0 for w in weights.values())


def test_a_target_beyond_a_separating_plane_is_not():
    for _, columns in programs(2):
        one_side = [column for column in columns if sum(column.values()) >= 0]
        assert combination(one_side, {0: fmpq(1), 1: fmpq(-2)}) is None
