"""Leaderboards, agreement, judge comparison, charts and exports."""
