"""Scores and areas."""
