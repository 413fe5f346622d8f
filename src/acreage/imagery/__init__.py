"""From scenes to composites."""
