"""The copy that browsers and judges get: H.264 in MP4, with no sound and nothing that tells its maker."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.filter import Graph
from av.video.frame import PictureType
from av.video.reformatter import ColorRange

from catalog.video.reading import open_video, read_frames
from catalog.video.survey import TICKS, Survey, has_wide_colour, survey, turns

QUALITY = 12  # x264's constant rate factor; 18 is commonly taken as the edge of what can be seen.
BT709 = 1
BT601 = 5  # The matrix of most generated clips, so re-encoded ones are drawn in the same way as the rest.
IDR_SLICE = 5


@dataclass(frozen=True)
class Playable:
    conversion: str
    times: list[float]
    duration: float
    middle: av.VideoFrame


def _create(path: Path) -> OutputContainer:
    return av.open(str(path), "w", "mp4", container_options={"movflags": "faststart", "fflags": "bitexact"})


def _starts_afresh(packet: av.Packet, length_bytes: int) -> bool:
    """Whether a player can start at this packet without the messages that are stripped."""
    data, at = bytes(packet), 0
    while at + length_bytes < len(data):
        if data[at + length_bytes] & 0x1F == IDR_SLICE:
            return True
        at += length_bytes + int.from_bytes(data[at : at + length_bytes])
    return False


def _remux(source: Path, target: Path, matrix: int) -> bool:
    """Copies the pictures bit for bit. False if the stream cannot do without what is stripped."""
    # Only slices and parameter sets pass: the other units name the encoder and its settings.
    cleaning = (
        "filter_units=pass_types=1|5|7|8,h264_metadata="
        f"matrix_coefficients={matrix}:colour_primaries={BT709}:transfer_characteristics={BT709}"
    )
    with open_video(source) as (container, stream), _create(target) as output:
        header = stream.codec_context.extradata or b""
        if len(header) < 7 or header[0] != 1:
            return False
        copy = output.add_mux_stream("h264", width=stream.width, height=stream.height)
        cleaner = BitStreamFilterContext(cleaning, stream, copy)
        copy.time_base = stream.time_base
        for number, packet in enumerate(container.demux(stream)):
            if not packet.size:
                continue
            packet.is_keyframe = packet.is_keyframe and _starts_afresh(packet, (header[4] & 3) + 1)
            if (number == 0 and not packet.is_keyframe) or packet.has_sidedata("new_extradata"):
                return False
            for cleaned in cleaner.filter(packet):
                cleaned.stream = copy
                output.mux(cleaned)
    return True


def _upright(frames: Iterable[av.VideoFrame], found: Survey) -> Iterator[av.VideoFrame]:
    """The frames as they are meant to be seen, with square pixels and even sides."""
    first = found.first
    width, height = max(2, round(first.width * found.pixel_aspect)), first.height
    scale = f"{width}:{height}:out_color_matrix=bt470:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int"
    if has_wide_colour(first):
        scale += ":out_primaries=bt709:out_transfer=bt709:intent=perceptual"
    steps = [("scale", scale), ("format", "yuv420p"), ("crop", f"{width // 2 * 2}:{height // 2 * 2}:0:0")]
    graph = Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add_buffer(
            width=first.width, height=first.height, format=first.format, time_base=Fraction(1, TICKS)
        ),
        *(graph.add(name, options) for name, options in steps + turns(first)),
        graph.add("buffersink"),
    ).configure()
    for frame in frames:
        graph.vpush(frame)
        yield graph.vpull()


def _encode(source: Path, target: Path, found: Survey) -> None:
    ticks = [round(time * TICKS) for time in (*found.times, found.duration)]
    lengths = {start: end - start for start, end in pairwise(ticks)}
    rate = Fraction(len(found.times) / found.duration).limit_denominator(1001)
    with _create(target) as output:
        # Without B-frames, decoding order is showing order, and uneven frame times survive in MP4.
        options = {"crf": str(QUALITY), "preset": "veryfast", "bf": "0", "g": "48", "threads": "1"}
        stream = output.add_stream("libx264", rate, options)
        codec = stream.codec_context
        stream.time_base = codec.time_base = Fraction(1, TICKS)
        codec.colorspace, codec.color_primaries, codec.color_trc = BT601, BT709, BT709
        codec.color_range = ColorRange.MPEG

        def write(frame: av.VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = lengths[packet.pts or 0]
                output.mux(packet)

        for start, frame in zip(ticks, _upright(read_frames(source), found), strict=False):
            if start == 0:
                codec.width, codec.height = frame.width, frame.height
            frame.pts, frame.time_base, frame.pict_type = start, codec.time_base, PictureType.NONE
            write(frame)
        write(None)


def make_playable(source: Path, target: Path) -> Playable:
    found = survey(source)
    if not found.obstacles and _remux(source, target, found.first.colorspace):
        return Playable("remuxed, with the pictures unchanged", found.times, found.duration, found.middle)
    encoded = target.with_suffix(".encoded")
    _encode(source, encoded, found)
    _remux(encoded, target, BT601)
    reasons = ", ".join(found.obstacles) or "an unusual H.264 stream"
    middle = next(_upright([found.middle], found))
    return Playable(f"re-encoded because of {reasons}", found.times, found.duration, middle)
