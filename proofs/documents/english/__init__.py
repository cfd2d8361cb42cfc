"""The prose of a document. Nothing here reads a formula.

words     the document as a stream of words
lexicon   which words mean the same, and which exclude each other
quotes    finds quoted words, as they are or reworded
revision  pairs each edited sentence with the accepted one that it came from
edits     says whether the edit of one sentence reversed it
"""
