"""The partially linear model behind every effect with all else equal, and the flip test."""
