"""What differs from a commit, in symbols, and the uses that the difference has broken."""
