"""Django's SQLite backend, made durable and safe for many writing threads."""
