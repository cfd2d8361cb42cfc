"""Turns a formula into a statement about real numbers, and evaluates it. Nothing here is evidence.

interpretation   the statement, by way of `events` for P and `moments` for E, Var and Cov. Before
                 that, `definitions`, `dots` and `matrices` each write something out
sampling         its values at the rows that `points` draws, by `evaluation`
rounding         how far printed numbers may differ
"""
