"""The `kurs` command."""
