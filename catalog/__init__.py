"""Tasks, rubrics, aspects, models, clips, frames and exclusions."""
