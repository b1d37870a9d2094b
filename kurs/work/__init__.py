"""A student's work on disk: her answers, her copies of the lessons, and both in one file."""
