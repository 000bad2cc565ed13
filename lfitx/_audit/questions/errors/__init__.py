"""Are the decisions wrong more often for one group than for another?"""
