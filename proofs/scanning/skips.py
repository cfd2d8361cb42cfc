"""Why a step was skipped. The report counts steps by these words."""

from enum import StrEnum


class Skip(StrEnum):
    ROUNDED = "consistent to the printed digits"
    STATED = "gives a name its value or its range"
    REPEATED = "repeats what the text has said"
    UNREAD = "not read"
    NOTATION = "about notation with no arithmetic meaning"
    ASYMPTOTIC = "asymptotic or approximate"
    DOTS = "has dots whose pattern is not certain"
    FRAGMENT = "one side is in the words"
    CONTEXT = "rests on facts about its letters"
    CONDITIONAL = "holds only for some values"
    MATRICES = "holds for matrices of size one"
    UNPROVED = "true at the sample points, but not proved"
    UNDECIDED = "could not be evaluated"
    UNCONFIRMED = "false at the sample points, but not refuted"
    ASKED = "may be a condition or an equation to solve"
    DENIED = "the text may not mean it to be true"
    OTHER_ARITHMETIC = "may be in other units or another arithmetic"
    HINTED = "a hint says to skip it"
    TOO_LARGE = "too large"
