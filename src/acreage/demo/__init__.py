"""A simulated farming region, written in real product formats."""
