"""Backups: one zip file with the database as SQLite, the secret and the stored files."""
