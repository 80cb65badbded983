"""What an import accepts. Each limit lies well above what video generators make."""

MAX_CLIP_BYTES = 2 * 2**30
MAX_PIXELS = 4096 * 4096
MAX_SECONDS = 600
MAX_FRAMES = 36_000
MAX_PICTURE_BYTES = 64 * 2**20
MAX_FILES = 500_000
MAX_UNPACKED_BYTES = 100 * 2**30
MAX_ZIP_RATIO = 100  # Video hardly compresses, so a zip that grows this much holds something else.
MAX_PATH_LENGTH = 1000
