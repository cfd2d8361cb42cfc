"""`new`: drafts a derivation from a document. Each part uses those above it.

entries    what a draft is made of: steps, facts and sections
writing    those entries as a Python file
deciding   which steps are proved, under what, and what the others lack
dry_run    checks the file as `check` will, and mends it
run        `run.new(document)` is the way in
"""
