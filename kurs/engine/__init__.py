"""What runs the learners: their calls with checked arguments, many runs, and safeguards."""
