"""Outrider: a language server that answers questions about a codebase."""

__version__ = "0.2.0"
