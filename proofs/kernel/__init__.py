"""The trusted part: nothing is proved or refuted unless this package accepts its certificate.

Reading order: `signature` and `terms` (what can be said), `syntax` and `meaning` (what it
means), `axioms` and `rules` (what may be inferred), `verdicts` (what each verdict must show).
`field`, `intervals`, `evaluation` and `calculus` do the computing for single rules, and `native`
lets a caller refuse a computation that would take too long.
"""
