"""Rules that stand in a text file: what their words mean, and policies made of them."""
