"""Trains the network in `companion/memory/rules/reader`. See `__main__.py`."""
