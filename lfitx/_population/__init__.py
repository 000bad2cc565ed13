"""Who the people are: each column's role, the groups, the outcome, and rows that repeat."""
