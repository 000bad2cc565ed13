"""Bias rules: the conditions under which a group is treated differently."""
