"""Answers and runs as text: for a person, for a model, and as a file."""
