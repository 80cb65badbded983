"""A simulated project to look around in: drawn clips, simulated annotators and the baseline judge."""
