"""The demo's prompts, each with a function that draws its ideal frame at a time from 0 to 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 480, 270
OVERSAMPLING = 2  # Pillow draws hard edges; shrinking smooths them.
GROUND = 215


class Canvas:
    def __init__(self, sky: str, ground: str) -> None:
        self.image = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), sky)
        self.pen = ImageDraw.Draw(self.image)
        self.ground = ground

    def shape(self, colour: str, *corners: tuple[float, float]) -> None:
        self.pen.polygon([(x * OVERSAMPLING, y * OVERSAMPLING) for x, y in corners], colour)

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.shape(colour, (x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def disc(self, colour: str, x: float, y: float, radius: float) -> None:
        self.pen.circle((x * OVERSAMPLING, y * OVERSAMPLING), radius * OVERSAMPLING, colour)

    def line(self, colour: str, *ends: float) -> None:
        self.pen.line([value * OVERSAMPLING for value in ends], colour, 3 * OVERSAMPLING)

    def finish(self) -> Image.Image:
        """Adds the ground and a fence, whose fine lines make blur and shake easy to see."""
        self.box(self.ground, 0, GROUND, WIDTH, HEIGHT - GROUND)
        for x in range(6, WIDTH, 18):
            self.box("#ece6d8", x, 236, 3, 26)
        self.box("#ece6d8", 0, 244, WIDTH, 2)
        return self.image.reduce(OVERSAMPLING)


def ball(canvas: Canvas, time: float) -> None:
    canvas.disc("#d8433b", 40 + 400 * time, GROUND - 20 - 140 * abs(math.sin(3 * math.pi * time)), 20)


def orbit(canvas: Canvas, time: float) -> None:
    canvas.disc("#f6c445", 240, 105, 28)
    for colour, reach, turns in (("#5aa9e6", 75, 2), ("#e07a5f", 150, 1)):
        angle = math.tau * turns * time
        canvas.disc(colour, 240 + reach * math.cos(angle), 105 + 0.55 * reach * math.sin(angle), 11)


def boat(canvas: Canvas, time: float) -> None:
    x, y = 30 + 330 * time, GROUND + 3 * math.sin(math.tau * 2 * time)
    canvas.shape("#6b4226", (x, y - 18), (x + 90, y - 18), (x + 72, y + 4), (x + 18, y + 4))
    canvas.shape("#fffdf5", (x + 44, y - 110), (x + 44, y - 24), (x + 88, y - 24))
    canvas.line("#3b2a1a", x + 42, y - 114, x + 42, y - 18)


def windmill(canvas: Canvas, time: float) -> None:
    canvas.shape("#a65d3f", (212, GROUND), (228, 95), (252, 95), (268, GROUND))
    for blade in range(4):
        angle = math.pi * time + blade * math.pi / 2
        tips = [(240 + 82 * math.cos(a), 95 + 82 * math.sin(a)) for a in (angle, angle + 0.28)]
        canvas.shape("#fffdf5", (240, 95), *tips)


def pendulum(canvas: Canvas, time: float) -> None:
    angle = 0.8 * math.cos(math.tau * time)
    x, y = 240 - 160 * math.sin(angle), 20 + 160 * math.cos(angle)
    canvas.line("#2b2d42", 240, 20, x, y)
    canvas.disc("#c8961e", x, y, 20)


def balloon(canvas: Canvas, time: float) -> None:
    x, y = 200 + 70 * time, 150 - 105 * time
    canvas.line("#2b2d42", x, y, x, y + 50)
    canvas.disc("#e4572e", x, y, 34)
    canvas.box("#6b4226", x - 11, y + 48, 22, 16)


def sunset(canvas: Canvas, time: float) -> None:
    canvas.disc("#ffe08a", 150 + 150 * time, 50 + 150 * time, 32)
    canvas.shape("#4b3f5c", (0, GROUND), (90, 140), (190, GROUND))


def ramp(canvas: Canvas, time: float) -> None:
    canvas.shape("#7d8597", (40, 80), (400, GROUND), (40, GROUND))
    canvas.disc("#2a6fdb", 60 + 340 * time**2, 67 + 127 * time**2, 19)


@dataclass(frozen=True)
class Scene:
    draw: Callable[[Canvas, float], None]
    type: str
    sky: str
    ground: str
    prompt: str

    @property
    def name(self) -> str:
        return self.draw.__name__

    def frame(self, time: float) -> Image.Image:
        canvas = Canvas(self.sky, self.ground)
        self.draw(canvas, time)
        return canvas.finish()


SCENES = (
    Scene(ball, "t2v", "#9cc9e8", "#4f8a4b", "A red ball bounces three times across a lawn."),
    Scene(orbit, "t2v", "#1c2541", "#3a3f58", "Two planets circle a sun, the inner one twice as fast."),
    Scene(boat, "t2v", "#e9b384", "#2f6690", "A boat with a white sail bobs across the sea at dusk."),
    Scene(windmill, "t2v", "#7fb2d9", "#8a9a3b", "The four sails of a windmill turn at an even pace."),
    Scene(pendulum, "kft", "#cfd6dc", "#5c677d", "The pendulum is let go, swings across and comes back."),
    Scene(balloon, "kft", "#a8d5e2", "#548c2f", "The balloon lifts off and drifts to the right."),
    Scene(sunset, "flt", "#d9825b", "#3d3450", "The sun sinks steadily until it meets the horizon."),
    Scene(ramp, "flt", "#d8dfd0", "#6c584c", "The blue ball rolls down the ramp, gathering speed."),
)
