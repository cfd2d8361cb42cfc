- id: proofs
  name: check derivations against their documents
  entry: proofs check
  language: python
  files: (?i)\.(py|md|markdown|myst|qmd|rmd|txt|rst|tex|ltx|latex|sty|ipynb|lock|toml)$
  pass_filenames: false
  require_serial: true
- id: proofs-scan
  name: scan documents for wrong steps
  entry: proofs scan
  language: python
  files: (?i)\.(md|markdown|myst|qmd|rmd|rst|tex|ltx|latex|ipynb)$
  require_serial: true
