"""Settings, errors, and the plain data through which lower layers reach the user."""
