"""Sweeps: one question about every item of a set, in batches that children judge."""
