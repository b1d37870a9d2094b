"""Worlds to act in, and the traces collected from them."""
