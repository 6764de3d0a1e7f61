"""What the index can say with no model: to a user as a report, and to a model as tool output."""
