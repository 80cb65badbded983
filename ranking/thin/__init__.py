"""The pooled fit of answers that were chosen adaptively, and spread thinly over tasks.

A task's skills are the levels plus deviations, and a rater's view of them adds deviations of their own.
With a few answers for each clip neither is near known, so both are integrated out.
"""
