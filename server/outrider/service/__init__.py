"""What a front end can ask for."""
