"""Ranked search: files by their words first, then the symbols of the best files."""
