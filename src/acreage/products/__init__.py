"""The files that users open."""
