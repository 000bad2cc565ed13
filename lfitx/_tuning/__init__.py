"""Choose among discretizers and groupings by the programs that they lead to."""
