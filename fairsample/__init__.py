"""Find the training balance that makes a classifier fairer."""
