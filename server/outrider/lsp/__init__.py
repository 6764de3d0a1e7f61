"""The language server: convert, call, convert back."""
