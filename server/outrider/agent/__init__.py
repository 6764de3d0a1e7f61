"""Everything that involves a model. Importing pydantic-ai is slow, so import this late."""
