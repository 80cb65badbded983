"""The three wire formats. Each module has `path`, `body` and `read`."""
