"""What the code declares, and what refers to what."""
