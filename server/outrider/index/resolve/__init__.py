"""The one resolver: what a name means and what an expression holds, in any language."""
