"""What keeps the textbook's loops right at discount 1, on ties and under rounding, and quick.

A first reading of the package can skip this folder.
"""
