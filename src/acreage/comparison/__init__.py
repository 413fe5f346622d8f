"""A fair comparison of networks."""
