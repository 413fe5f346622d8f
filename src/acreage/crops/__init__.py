"""Feature selection, the forest and the vote."""
