"""The parts of a gap: how much of it each column accounts for, and how much is left."""
