"""Do outcomes differ? Each group's favorable rate, set against the reference's."""
