"""The search for a point at which a formula holds."""
