"""Reads a document's context from its own text, and checks its steps with no set-up.

`context.statements(document)` is the way in. For a `Document` from `documents.readers`, it gives
a `Text`: the `letters` of the whole document, and one `Statement` for each link of each formula,
in order. The records are in `statement`:

    statement.occurrence   its formula, `text`, `location` and readings, as the gate has them
    statement.terms        the readings that fit the document's letters, the usual one first;
                           an unstated base of logarithms gives three, the natural one first
    statement.role         CLAIM, HYPOTHESIS, DEFINITION, VALUE, CONDITION, EXPRESSION, UNREAD, ...
    statement.scope        the titles of the sections, and of the theorem or example, around it
    statement.gives        the `Fact` that it states, if it is a hypothesis, definition or value
    statement.facts        the facts in force that bear on its letters, those of words included
    statement.log_base     as the text or a hint states it, else None
    text.facts             every fact, in order; one without an `occurrence` has its `words`
    text.letters           `functions`, `sequences`, `variables`, `not_scalars`

A fact is what the text says, not what is true: `context_of(facts)` makes an `outline.Context` of
some, for the kernel. Where the text is silent, nothing is assumed.

`scopes`, `letters`, `prose` and `hints` each read one thing from the text, for `context`.

The scan itself starts in `run` and `scanner`. `steps` decides one step from its `cases`, which
`interpretation` and `events` have turned into statements about numbers and `sampling` evaluates. A
false one goes to `calculations`, `equations` or `inequalities`, which ask its `setting` and look
for `explanations` before `verdicts` has the kernel refute it.
"""
