"""Values at sample points. They guide the search and prove nothing."""
