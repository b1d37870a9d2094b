"""What worlds and learners stand on: argument checks, compiling, names and result tables."""
