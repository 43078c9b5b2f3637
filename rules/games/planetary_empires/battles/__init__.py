"""A battle, from its terms to its result."""
