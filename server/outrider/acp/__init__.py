"""The Agent Client Protocol: a chat in Zed and other editors."""
