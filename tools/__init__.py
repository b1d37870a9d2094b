"""Scripts for those who edit the course."""
