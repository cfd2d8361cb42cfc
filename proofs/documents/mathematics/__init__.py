"""The formulas of a document, as terms that can be compared with a derivation's.

occurrences   each relation of each formula, with its place and its readings
paper         a term as a paper writes it, and a statement as its separate relations
normal_forms  one term for all that are equal by the laws of fields, powers and logarithms
signs         the letters whose sign a normal form may use
meanings      these together: a derivation's notation, and the key by which two terms match
"""
