"""What the forest sees of a pixel."""
