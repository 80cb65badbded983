"""Decoding video files, and making the copy that everyone sees."""
