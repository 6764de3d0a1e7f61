"""Gets the words and facts of files: from memory, the cache, or a worker that parses."""
