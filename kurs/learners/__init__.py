"""The textbook's updates and loops. `kurs.engine` checks their arguments and runs them."""
