"""Discretizers as scikit-learn transformers, and ways to choose among them."""
