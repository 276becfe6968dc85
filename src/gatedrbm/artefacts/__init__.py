"""The files that stages hand to one another, as objects."""
