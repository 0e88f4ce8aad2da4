"""Step 5: the search for line-ups, and forecasts with their intervals."""
