"""From probabilities to field polygons."""
