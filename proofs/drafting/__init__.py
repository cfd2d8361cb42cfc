"""Drafts a derivation from a document. `run.new(document)` is the way in.

`premises` says what the text lets a step assume, and `settling` asks the kernel. `layout` puts
the `entries` into sections, `source` writes them as Python, and `rehearsal` checks that file as
`check` will. Only `expressions` and `quoting` let anything of the document into the file.
"""
