"""What is learned from a log's counts: a model, values and a safe policy."""
