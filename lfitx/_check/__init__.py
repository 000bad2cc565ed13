"""Hold a table of decisions to a written policy."""
