"""Research data and its validation."""
