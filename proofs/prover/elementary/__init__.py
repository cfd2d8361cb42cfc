"""Rules for the elementary functions."""
