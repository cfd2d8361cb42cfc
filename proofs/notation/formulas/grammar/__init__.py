"""From tokens to a draft.

chains     splits a formula into clauses and links
relations  the term of one link
parser     sums, products and powers; it is a `cursor` in the tokens, and calls on:
  symbols    letters, their scripts, and calls
  numerals   numbers
  functions  log, sin and the like
  groups     brackets, bars, sets and cases
  binders    sums, products, extrema and limits
  calculus   integrals and derivatives
  series     dots
"""
