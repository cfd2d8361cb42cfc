"""The context of a goal, and the steps that every method shares."""
