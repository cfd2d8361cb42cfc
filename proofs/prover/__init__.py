"""The search for certificates. Nothing here is trusted: a fault can only lose a proof.

driver      rounds of `proving` and of the search for `points`, in one `setting`
schedule    the order of the methods; `goals` takes a formula apart for them
learning    files what is known, with its `inferences`; `reuse` brings in earlier steps
lemmas      proves the library's lemmas, or loads them as `stored`

Of the packages, `symbolic`, `numeric` and `core` serve all the others, in that order.
"""
