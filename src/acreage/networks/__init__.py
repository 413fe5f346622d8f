"""One architecture a file, and the losses."""
