"""Reaching a model: where it is, its client, and what to say when it fails."""
