"""Attempts to get a wrong verdict. Run `python -m benchmarks.soundness` from the project's root."""
