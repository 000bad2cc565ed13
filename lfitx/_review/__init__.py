"""From an audit's findings to single people: whose files to reopen, and what raises would cost."""
