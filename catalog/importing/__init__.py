"""Bringing a folder of clips and its prompts into a project."""
