"""Wires: the routes, events, jobs, tables and settings that join code without a call."""
