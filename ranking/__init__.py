"""The mathematics: arrays in, frozen dataclasses out. No Django and no I/O."""
