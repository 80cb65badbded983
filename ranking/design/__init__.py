"""Choosing what to ask, and when to stop asking."""
