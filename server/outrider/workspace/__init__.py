"""The user's files and buffers. Nothing else opens them or runs git."""
