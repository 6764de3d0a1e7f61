"""Outrider: a language server that answers questions about a codebase."""
