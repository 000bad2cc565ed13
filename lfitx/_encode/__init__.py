"""Turn discretized rows into what the engines read: integer weights, states and bitsets."""
