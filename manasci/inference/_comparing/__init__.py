"""Ranking several models by how well they predict rows that are held out. Start at `compare.py`."""
