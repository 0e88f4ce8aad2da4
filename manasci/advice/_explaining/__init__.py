"""Step 4: what the fitted models say about the game. Start at `review.py`."""
