"""Run fairsample on a raw table, and explain what the new balance changed."""
