"""The full program, and the published statistics of its rules."""
