"""The questions that the index answers, each over a fresh resolver."""
