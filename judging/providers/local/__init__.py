"""Image-text models that run in this process, through transformers (the extra `local`)."""
