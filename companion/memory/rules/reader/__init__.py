"""Finds the current answer to a question among the user's statements, with no language model.

A small network reads one statement at a time and says whether it gives a new answer, and in which words.
Start at `tracking.py`. `scripts/reader` trains it.
"""
