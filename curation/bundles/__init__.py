"""A benchmark as one zip file: its tasks, reference frames and clips, and who wrote and chose what."""
