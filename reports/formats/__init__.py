"""A document as JSON, CSV, LaTeX and HTML."""
