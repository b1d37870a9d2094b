"""Ways to find values: from a trace, or from a model."""
