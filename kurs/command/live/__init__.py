"""Labs that work on a page with no kernel: their pictures are drawn for a lattice of settings."""
