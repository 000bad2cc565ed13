"""Do outcomes differ at any stage of a funnel? Each stage on its own pool, and all together."""
