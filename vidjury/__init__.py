"""Rank AI video generators by blind expert votes and LMM judges."""
