"""Writes entries as a Python file. Only `expressions` and `quoting` let a document's text into it.

sections   puts the entries under the facts that they need, and joins `chains`
ties       says how the gate is to find each in the text
source     the file: its `calls`, with `names`, `expressions` and `line_breaks`
"""
