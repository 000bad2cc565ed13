"""The summary: a few rules that say how most decisions are made."""
