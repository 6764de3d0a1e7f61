"""Running an agent's commands, confined."""
