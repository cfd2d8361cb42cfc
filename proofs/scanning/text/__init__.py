"""Reads a document's context from its own text. `reader.read_statements(document)` is the way in.

A fact is what the text says, not what is true. Where the text is silent, nothing is assumed.

statements     the records: `Text`, `Statement`, `Fact`
survey         a first pass, for `hints`, `letters` and the `adjectives` that describe them
reader         the second pass, sentence by sentence, keeping `in_force`. It asks `readings` and
               `logarithms` for terms, and `cues`, `roles` and `denials` for the part that each
               plays
surroundings   what the words around one step suggest
neighbours     the other equations that one step may be using
"""
