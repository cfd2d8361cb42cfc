"""From what people write to terms, and back.

statements        reads a statement in any form. Each form becomes a Python tree:
  python_text       from text
  lambdas           from a lambda, whose source `source_files` finds
  from_sympy        from a sympy object
  latex_statements  from LaTeX between `$` signs, through `formulas/`
shorthands        from that tree to a term; it refuses the tuples that `ambiguities` finds
scope             what the letters mean where a statement is read
vocabulary        the words of the statement syntax, to import

printer           a term as text; `sugar` first restores the operators that an author would choose
to_sympy          a term as a sympy object
formulas/         LaTeX and Unicode to terms, and terms to LaTeX
braces            pairs the braces of TeX source
"""
