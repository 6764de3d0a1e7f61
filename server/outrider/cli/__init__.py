"""The command line: convert, call, print."""
