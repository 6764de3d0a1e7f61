"""What an author was shown, the check of its citations, and following them through edits."""
