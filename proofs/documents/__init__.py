"""Reads a document, and holds it against its derivation.

passage       text that knows its file and line
document      what a file holds: formulas, headings and the prose between them
readers/      from a file of each format to a document
english/      the prose: its words, quotes from it, and what an edit did to a sentence
mathematics/  the formulas: their relations, and when two mean the same
scopes        where its sections, theorems and examples start and end
clauses       which of a sentence's conditions each of its claims has
assertions    which relations a text asserts, and which are its conditions
gating/       the gate: ties, the other formulas, and the lock
differences   where two lists differ
deadline      the time limit on all this reading
"""
