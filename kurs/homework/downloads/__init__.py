"""Whose each file of a class's download is. Nothing here needs nbgrader."""
