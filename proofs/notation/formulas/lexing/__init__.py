"""From a formula's text to the tokens that the grammar reads, in this order.

tokens    splits the text, by the tables in `spellings`
brackets  pairs the brackets, and drops the braces that group nothing
layout    drops alignment marks, line breaks and remarks
"""
