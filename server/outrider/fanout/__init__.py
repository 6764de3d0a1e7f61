"""Runs and their children. A child is any async function."""
