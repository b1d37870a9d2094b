"""Results in, pictures out. Nothing here knows about widgets."""
