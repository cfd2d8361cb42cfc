"""A formula as one claim or hypothesis, where no text around it can supply what is left out.

reading     the term of a statement, or a refusal with its remedy
logic       connectives, and how far each reaches
qualifiers  what "for all", "for" and "if" do to the claim beside them
clauses     the chains of relations between the connectives
letters     one meaning for each letter, and one letter for each meaning
"""
