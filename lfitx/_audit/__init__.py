"""The audit: its questions, the residuals that they share, and the report that they make."""
