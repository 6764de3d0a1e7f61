"""Findings from the index, citation checks, and reports."""
