"""What a report may show without giving away one person's outcome."""
