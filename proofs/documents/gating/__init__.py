"""The gate. `gate` runs the rest, in this order.

index       the document's words and formulas, looked up by meaning
sections    where each section of the derivation lies
demands     what the derivation needs the document to say, and each place that says it
matching    gives each demand a place of its own
rewording   a second chance for quotes that were reworded; the sentences that were reversed
comparison  today's formulas against the lock's
stale       reports a demand that has no place, with the `nearest` formula
bindings    reports a step that now stands under other conditions
untied      puts the other formulas on `trial`
findings    how a fault of the document becomes a result

lock        the lock's file
memo        remembers a pass, so that the next run can skip all this
"""
