"""Closed forms and bounds that a method then has to prove."""
