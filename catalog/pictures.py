"""Still pictures: thumbnails, frames for judges and tasks' reference frames."""

import io
import tempfile
from pathlib import Path

import av
from av.video.reformatter import Interpolation
from PIL import Image, ImageOps

from accounts.errors import UserError
from catalog.limits import MAX_PICTURE_BYTES, MAX_PIXELS
from catalog.storage import local_path, store
from catalog.video.reading import check_pixels, on_black

JPEG_QUALITY = 85
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"]
FAITHFUL = Interpolation.BICUBIC | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def fitted(width: int, height: int, longest_side: int | None) -> tuple[int, int]:
    scale = min(1, longest_side / max(width, height)) if longest_side else 1
    return max(1, round(width * scale)), max(1, round(height * scale))


def _saved(picture: Image.Image, format: str, quality: int = JPEG_QUALITY) -> bytes:
    picture.info = {}
    with tempfile.TemporaryFile() as file:  # Pillow lets other threads run only while it writes a real file.
        picture.save(file, format, quality=quality)
        file.seek(0)
        return file.read()


def frame_jpeg(frame: av.VideoFrame, longest_side: int | None) -> bytes:
    width, height = fitted(frame.width, frame.height, longest_side)
    plane = frame.reformat(width, height, "rgb0", interpolation=FAITHFUL, threads=1).planes[0]
    picture = Image.frombuffer("RGBX", (width, height), bytes(plane), "raw", "RGBX", plane.line_size, 1)
    return _saved(picture, "JPEG")


def reference_jpeg(name: str, longest_side: int | None = None) -> bytes:
    """A brief's reference frame, as a judge gets it."""
    with Image.open(local_path(name)) as picture:
        return _saved(picture.convert("RGB").resize(fitted(*picture.size, longest_side)), "JPEG")


def store_picture(content: Path | bytes) -> str:
    """Keeps a reference frame upright and without metadata, and gives its name in the storage."""
    if (len(content) if isinstance(content, bytes) else content.stat().st_size) > MAX_PICTURE_BYTES:
        raise UserError(f"The picture is larger than the limit of {MAX_PICTURE_BYTES // 2**20} MB.")
    try:
        with Image.open(
            io.BytesIO(content) if isinstance(content, bytes) else content, formats=FORMATS
        ) as file:
            check_pixels(*file.size)
            picture, lossy = on_black(ImageOps.exif_transpose(file)), file.format in ("JPEG", "MPO")
    except Image.DecompressionBombError as error:
        raise UserError(f"The picture is larger than the limit of {MAX_PIXELS:,} pixels.") from error
    except UserError:
        raise
    except Exception as error:  # Pillow's readers raise many kinds of error on a broken file.
        raise UserError("It is not a picture in a known format, or it is damaged.") from error
    return store(_saved(picture, "JPEG", 95), ".jpg") if lossy else store(_saved(picture, "PNG"), ".png")
