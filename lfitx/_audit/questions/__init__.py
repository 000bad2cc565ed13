"""One folder for each question of an audit. ``catalog.py`` lists them."""
