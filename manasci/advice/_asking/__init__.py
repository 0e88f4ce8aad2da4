"""Step 1: reading what the user asks, and the line-ups and coming games that it is about."""
