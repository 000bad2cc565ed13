"""Proxies: the other columns that stand in for a protected attribute."""
