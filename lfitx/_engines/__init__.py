"""Bridges to SWI-Prolog and clingo, and the algorithms that run through them."""
