"""Step 6: the advice in words, with its notes and warnings. Start at `assembly.py`."""
