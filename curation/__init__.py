"""Writing and filtering tasks, and generating clips."""
