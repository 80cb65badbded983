"""Which pair a person sees next, and when a task has had enough votes."""
