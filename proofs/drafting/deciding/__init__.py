"""Decides the steps of a draft. `steps.StepDecider(text).entries(...)` is the way in.

forms       the form in which a file states a formula, if it can
premises    what the text lets a step assume
questions   asks the kernel
proposals   what else would prove a step: earlier formulas, or the `usual_ranges` of its letters
notes       what the file says of each
"""
