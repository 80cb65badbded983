"""Video files with the oddities that generators produce. Each frame shows its number and which way is up."""

import io
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import av
import numpy as np
from PIL import Image

RED, GREEN, BLUE = (200, 40, 40), (40, 200, 40), (40, 40, 200)
EVEN = (0, 0.1, 0.2, 0.3, 0.4, 0.5)
UNEVEN = (0, 0.04, 0.08, 0.5, 0.52, 0.9)
# Chromium draws BT.709 blue 9 levels off. Mixing up BT.601 and BT.709 moves the green by over 20.
COLOUR_TOLERANCE = 10


@dataclass(frozen=True)
class Made:
    size: tuple
    times: tuple
    plays_as_it_is: bool


def card(number, size=(96, 64)):
    """Red and green above, blue and the frame's own grey below."""
    quarters = np.array([[RED, GREEN], [BLUE, (30 + 35 * number,) * 3]], np.uint8)
    return np.array(Image.fromarray(quarters).resize(size, Image.Resampling.NEAREST))


def assert_shows(picture, number, name=""):
    pixels = np.asarray(
        Image.open(io.BytesIO(picture)).convert("RGB").resize((2, 2), Image.Resampling.NEAREST)
    )
    assert np.abs(pixels.astype(int) - card(number, (2, 2))).max() <= COLOUR_TOLERANCE, (name, pixels)


def write_video(
    path, *, codec="libx264", size=(96, 64), times=EVEN, pix_fmt="yuv420p", pictures=None, options=None,
    turn=0, mirror=False, matrix=None, aspect=1, sound=False, title="", muxer=None, plays=False,
):  # fmt: skip
    pictures = pictures or [card(number, size) for number in range(len(times))]
    # Stored so that a player which turns them anticlockwise, and then mirrors them, shows them upright.
    pictures = [np.rot90(picture[:, ::-1] if mirror else picture, -turn // 90).copy() for picture in pictures]
    quiet = {"libx265": {"x265-params": "log-level=none:pools=none"}}.get(codec, {})
    with av.open(str(path), "w", container_options=muxer or {}) as output:
        output.metadata["title"] = title
        stream = output.add_stream(codec, 10, {"threads": "1", "crf": "10", **quiet, **(options or {})})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.pix_fmt, stream.codec_context.time_base = pix_fmt, Fraction(1, 100)
        stream.codec_context.sample_aspect_ratio = Fraction(aspect)
        if turn or mirror:
            stream.set_display_rotation(turn, hflip=mirror)
        if matrix:
            stream.codec_context.colorspace = matrix
        audio = sound and output.add_stream("aac", 8000, layout="mono")
        for time, picture in zip(times, pictures, strict=False):
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame = frame.reformat(format=pix_fmt, dst_colorspace=matrix or "ITU601")
            frame.pts, frame.time_base = round(time * 100), Fraction(1, 100)
            for packet in stream.encode(frame):
                packet.duration = 10
                output.mux(packet)
        for packet in stream.encode():
            packet.duration = 10
            output.mux(packet)
        if audio:
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            output.mux([*audio.encode(silence), *audio.encode()])
    shown = (size[0] * aspect // 2 * 2, size[1] // 2 * 2)
    return Made(shown, [time - times[0] for time in times], plays)


def write_animation(path, *, format, delays=(40, 40, 420, 20, 380, 100), times=UNEVEN, size=(96, 64)):
    first, *rest = (Image.fromarray(card(number, size)) for number in range(len(delays)))
    first.save(path, format, save_all=True, append_images=rest, duration=list(delays), lossless=True)
    return Made((size[0] // 2 * 2, size[1] // 2 * 2), times, False)


ODD_FILES = {
    "plain.mp4": partial(write_video, plays=True),
    "untagged-hd.mp4": partial(write_video, size=(1280, 720), options={"preset": "ultrafast"}, plays=True),
    "bt709.mp4": partial(write_video, matrix=1, plays=True),
    "sound.mov": partial(write_video, sound=True, plays=True),
    "uneven.mp4": partial(write_video, times=UNEVEN, options={"bf": "0"}, plays=True),
    "open-gop.mp4": partial(
        write_video, options={"x264-params": "open-gop=1:keyint=3:b-adapt=0"}, plays=True
    ),
    "fragmented.mp4": partial(write_video, muxer={"movflags": "frag_keyframe+empty_moov"}),
    "late.mp4": partial(write_video, times=[time + 2 for time in EVEN]),
    "hevc.mp4": partial(write_video, codec="libx265"),
    "mp4v.mp4": partial(write_video, codec="mpeg4", options={"qmax": "2"}),
    "uneven-vp9.webm": partial(write_video, codec="libvpx-vp9", times=UNEVEN),
    "h264.mkv": write_video,
    "ten-bit.mp4": partial(write_video, pix_fmt="yuv420p10le"),
    "lossless.mp4": partial(write_video, options={"crf": "0"}),
    "full-range.mp4": partial(write_video, pix_fmt="yuvj420p"),
    "odd-width.mp4": partial(write_video, size=(97, 65), pix_fmt="yuv444p"),
    "wide-pixels.mp4": partial(write_video, aspect=2),
    "turned-90.mp4": partial(write_video, turn=90),
    "turned-180.mp4": partial(write_video, turn=180),
    "turned-270.mp4": partial(write_video, turn=270),
    "mirrored.mp4": partial(write_video, mirror=True),
    "uneven.gif": partial(write_animation, format="GIF", size=(97, 64)),
    "no-rate.gif": partial(write_animation, format="GIF", delays=[0] * 6, times=EVEN),
    "really-a-gif.mp4": partial(write_animation, format="GIF"),
    "uneven.webp": partial(write_animation, format="WEBP"),
}
