"""Which model, task and sample each video file is, judged from paths alone."""
