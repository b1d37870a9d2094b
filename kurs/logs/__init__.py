"""Logs: traces as tables that people keep. pandas is loaded only when one is read or saved."""
