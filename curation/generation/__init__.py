"""Making clips: through OpenRouter, through fal, or with a command of the operator's own."""
