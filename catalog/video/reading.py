"""The frames of a file, whatever its name says. No file can make a decoder open anything else."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import Colorspace
from PIL import Image, ImageSequence

from accounts.errors import UserError
from catalog.limits import MAX_PIXELS, MAX_SECONDS

# Playlists and concat scripts are left out: they name other files and addresses.
CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,ogg,asf,ivf,yuv4mpegpipe"
GUARDS = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)}
UNSPECIFIED = 2
DAMAGED = "The video is damaged or cut short."


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UserError(f"At {width}×{height}, it is larger than the limit of {MAX_PIXELS:,} pixels.")


def check_seconds(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise UserError(f"The video is longer than the limit of {MAX_SECONDS} seconds.")


def is_animation(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(12)
    return start.startswith((b"GIF8", b"\x89PNG")) or start[8:] == b"WEBP"


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    with path.open("rb") as file:
        try:
            container = av.open(file, "r", options=GUARDS, metadata_errors="ignore", buffer_size=2**18)
        except (av.FFmpegError, OSError) as error:
            raise UserError("It is not a video in a known format, or it is cut short.") from error
        with container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or not stream.codec_context:
                raise UserError("The file holds no video that can be decoded.")
            stream.codec_context.thread_count = 1  # Files are worked on side by side instead.
            stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
            yield container, stream


def decode(container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    check_pixels(stream.codec_context.width, stream.codec_context.height)
    try:
        for packet in container.demux(stream):
            frames = packet.decode()
            if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
                raise UserError(DAMAGED)
            for frame in frames:
                if frame.colorspace == UNSPECIFIED:
                    # FFmpeg, imageio and OpenCV write BT.601 without saying so. Browsers guess by size.
                    frame.colorspace = Colorspace.ITU601
                yield frame
    except av.FFmpegError as error:
        raise UserError(
            f"{DAMAGED[:-1]}, or its frames are past the limit of {MAX_PIXELS:,} pixels."
        ) from error


def _animation_frames(path: Path) -> Iterator[av.VideoFrame]:
    elapsed = 0
    try:
        with Image.open(path, formats=["GIF", "WEBP", "PNG"]) as animation:
            for picture in ImageSequence.Iterator(animation):
                check_pixels(*picture.size)
                frame = av.VideoFrame.from_image(on_black(picture))
                delay = round(picture.info.get("duration", 0))
                frame.time_base, frame.pts = Fraction(1, 1000), elapsed
                frame.duration = delay if delay > 10 else 100  # As browsers play such files.
                elapsed += frame.duration
                yield frame
    except Image.DecompressionBombError as error:
        raise UserError(f"It is larger than the limit of {MAX_PIXELS:,} pixels.") from error
    except UserError:
        raise
    except Exception as error:  # Pillow's readers raise many kinds of error on a broken file.
        raise UserError(DAMAGED) from error


def on_black(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    backdrop = Image.new("RGBA", picture.size, "black")
    return Image.alpha_composite(backdrop, picture.convert("RGBA")).convert("RGB")


def read_frames(path: Path) -> Generator[av.VideoFrame, None, None]:
    if is_animation(path):
        yield from _animation_frames(path)
    else:
        with open_video(path) as (container, stream):
            yield from decode(container, stream)
