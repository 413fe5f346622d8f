"""The labels that train and score a run, and its one test split."""
