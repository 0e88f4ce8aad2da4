"""Sizes and thresholds."""

REMEMBERED_TABLES = 6
