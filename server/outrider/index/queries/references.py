"""Moved to `accounting.py`."""

from outrider.index.queries.accounting import callers, references

__all__ = ["callers", "references"]
