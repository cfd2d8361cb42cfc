"""Decides one step. `steps.decide(Cases(...))` is the way in, and only `proving` asks the kernel.

cases          the step under each reading, with `conventions` and definitions written out
framing        how the text puts it forward
consequences   proves it from the equations just before it

A step that is false at the samples goes to one of three modules, by its kind:

calculations   between numbers, unless `other_arithmetic` may be meant
equations      with letters, if its `sides` are alike or `typos` finds an identity close by
inequalities   with letters, if the text gives their range

The last two first look for `excuses`, of which `other_notation` is one.
"""
