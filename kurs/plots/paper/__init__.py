"""Panels drawn by matplotlib: saved pictures, still figures and `.plot(ax)`."""
