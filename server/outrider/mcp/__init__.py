"""The MCP server, for other agents: convert, call, convert back."""
