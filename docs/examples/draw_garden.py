#!/usr/bin/python3
"""Draws the sprites of the example project, garden/. Points are complex numbers, with y downward."""
from cmath import rect
from math import cos, pi, pow, sin, tau
from pathlib import Path
from random import Random
from typing import Callable

from PIL import Image, ImageDraw, ImageOps

Colour = tuple[int, int, int]
Line = list[complex]

FOLDER = Path(__file__).parent / "garden"
SIDE, FINE = 360, 4  # the sheet that each sprite is cut from, and the samples along a texel's edge
LEAF, LIME, TEAL, BARK = (84, 168, 92), (150, 196, 84), (62, 158, 132), (140, 96, 70)
ROSE, CORAL, GOLD, AMBER = (244, 143, 177), (236, 88, 78), (252, 206, 78), (244, 152, 62)
SKY, LILAC, CREAM, INK = (104, 170, 240), (170, 134, 232), (252, 243, 222), (58, 46, 66)


def shade(colour: Colour, by: float) -> Colour:
    """Toward cream above zero, and toward ink below."""
    red, green, blue = (round(a + (b - a) * abs(by)) for a, b in zip(colour, CREAM if by > 0 else INK))
    return red, green, blue


def trace(at: Callable[[float], complex], steps: int = 48) -> Line:
    return [at(step / steps) for step in range(steps + 1)]


def curve(start: complex, heading: float, length: float, bend: Callable[[float], float]) -> Line:
    """A line whose heading has changed by bend(t) after the share t of its length."""
    line = [start]
    for step in range(96):
        line.append(line[-1] + rect(length / 96, heading + bend(step / 96)))
    return line


def along(line: Line, share: float) -> tuple[complex, complex]:
    """A point of the line, and its direction there."""
    index = min(int(share * len(line)), len(line) - 2)
    step = line[index + 1] - line[index]
    return line[index], step / abs(step)


class Sheet:
    def __init__(self, seed: str) -> None:
        self.image = Image.new("RGBA", (SIDE * FINE, SIDE * FINE))
        self.random = Random(seed)

    def fill(self, line: Line, colour: Colour, edge: bool = True) -> None:
        points = [((point.real + SIDE / 2) * FINE, (point.imag + SIDE / 2) * FINE) for point in line]
        draw = ImageDraw.Draw(self.image)
        for x, y in points if edge else []:
            draw.ellipse((x - FINE, y - FINE, x + FINE, y + FINE), shade(colour, -0.55))
        if edge:
            draw.line(points + points[:1], shade(colour, -0.55), 2 * FINE + 1)
        draw.polygon(points, colour)

    def oval(self, centre: complex, axis: complex, colour: Colour, ratio: float = 1, edge: bool = True) -> None:
        self.fill(trace(lambda t: centre + axis * complex(cos(t * tau), ratio * sin(t * tau))), colour, edge)

    def stroke(self, line: Line, first: float, last: float, colour: Colour, edge: bool = True) -> None:
        shares = [(index + 0.5) / len(line) for index in range(len(line))]
        sides = [along(line, t)[1] * 0.5j * (first + (last - first) * t) for t in shares]
        self.fill([p + s for p, s in zip(line, sides)] + [p - s for p, s in zip(line, sides)][::-1], colour, edge)

    def leaf(self, base: complex, reach: complex, colour: Colour, width: float = 0.24, bend: float = 0.08) -> None:
        def side(by: float) -> Line:
            return trace(lambda t: base + reach * complex(t, bend * sin(t * pi) + by * sin(t ** 0.8 * pi)), 20)
        self.fill(side(width) + side(-width)[::-1], colour)
        self.fill(side(0) + side(-width)[::-1], shade(colour, 0.24), edge=False)

    def petal(self, base: complex, reach: complex, colour: Colour, width: float, edge: bool = True) -> None:
        self.fill(trace(lambda t: base + reach * complex(sin(t * pi), width * sin(t * tau) * sin(t * pi) ** 0.3)),
                  colour, edge)

    def bloom(self, centre: complex, radius: float, colour: Colour, petals: int = 5, heart: Colour = GOLD) -> None:
        start = self.random.uniform(0, tau)
        for index in range(petals):
            reach = rect(radius, start + index * tau / petals)
            self.petal(centre, reach, colour, 2.2 / petals)
            self.petal(centre, reach * 0.6, shade(colour, 0.45 if colour != CREAM else -0.1), 1.7 / petals, False)
        self.oval(centre, radius * (0.24 if petals < 14 else 0.4), heart)
        self.oval(centre - radius * (0.07 + 0.07j), radius * 0.09, shade(heart, 0.5), edge=False)

    def berries(self, centre: complex, colour: Colour) -> None:
        for index in range(3):
            berry = centre + rect(4.6, index * tau / 3 + centre.real)
            self.oval(berry, 4, colour)
            self.oval(berry - 1.2 - 1.2j, 1.2, shade(colour, 0.7), edge=False)

    def foliage(self, line: Line, count: int, size: float, colour: Colour, start: float = 0.1) -> None:
        for index in range(count):
            point, heading = along(line, start + (1 - start) * index / count)
            turn = rect(self.random.uniform(0.8, 1.15), (-1) ** index * self.random.uniform(0.6, 1))
            self.leaf(point, heading * turn * size, shade(colour, self.random.uniform(-0.2, 0.1)))

    def save(self, name: str, box: tuple[int, int, int, int] | None = None) -> Image.Image:
        """Cuts the sprite out at `box`, measured from the sheet's centre, or else just around the art."""
        image = self.image.reduce(FINE)
        if box:
            image = image.crop((box[0] + SIDE // 2, box[1] + SIDE // 2, box[2] + SIDE // 2, box[3] + SIDE // 2))
        else:
            image = ImageOps.expand(image.crop(image.getbbox()), 4)
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        image.save(FOLDER / f"{name}.png", optimize=True)
        return image


def flower(sheet: Sheet, colour: Colour, petals: int, radius: float, height: float, lean: float) -> None:
    stem = curve(70j, -pi / 2 + lean * 0.3, height, lambda t: lean * t * t)
    sheet.foliage(stem[:60], 3, height * 0.32, LEAF, 0.2)
    sheet.stroke(stem, 3.6, 2.4, LEAF)
    sheet.bloom(stem[-1], radius, colour, petals, BARK if petals > 13 else INK if colour == CORAL else GOLD)


def bells(sheet: Sheet, colour: Colour, lean: float) -> None:
    stem = curve(70j, -pi / 2, 170, lambda t: lean * pow(t, 2.2))
    sheet.leaf(70j, rect(76, -pi / 2 - lean * 0.14), TEAL, 0.11, lean * 0.04)
    sheet.stroke(stem, 3.4, 1.6, TEAL)
    for share in (0.57, 0.71, 0.85, 0.99):
        top = along(stem, share)[0] + lean
        for tip in (-9, 9, 0):
            sheet.leaf(top, tip + (22j if tip == 0 else 20j), shade(colour, -0.15 if tip else 0), 0.24, tip / 60)


def fern(sheet: Sheet, colour: Colour, length: float, lean: float) -> None:
    stem = curve(70j, -pi / 2 + lean * 0.15, length, lambda t: lean * pow(t, 1.6))
    for index in range(15):
        point, heading = along(stem, 0.16 + 0.83 * (index / 14) ** 0.88)
        size = length * (0.04 + 0.17 * sin((0.25 + 0.75 * index / 14) * pi))
        for side in (-1, 1):
            sheet.leaf(point, heading * rect(size, side * (1.2 - index * 0.04)), colour, 0.15, side * 0.08)
    sheet.stroke(stem, 3, 0.6, shade(colour, -0.2))


def branch(sheet: Sheet, fruit: Colour, colour: Colour, length: float, heading: float, bend: float) -> None:
    limb = curve(-rect(length * 0.4, heading + bend / 3), heading, length, lambda t: bend * t + 0.2 * sin(t * 9))
    twigs = [limb]
    for share, side in ((0.25, 1), (0.5, -1)):
        point = along(limb, share)[0]
        twigs.append(curve(point, heading + bend * share + side * 0.7, length * 0.3, lambda t: side * 0.4 * t))
    for twig in twigs[::-1]:
        sheet.foliage(twig, 8 if twig is limb else 3, 21, colour, 0.45)
        sheet.stroke(twig, 8 if twig is limb else 4, 1.6, BARK)
    for point in [twig[-1] for twig in twigs] + [limb[66], limb[38]]:
        if fruit in (ROSE, CREAM):
            sheet.bloom(point, 12, fruit)
        else:
            sheet.berries(point, fruit)


def vine(sheet: Sheet, colour: Colour, blossom: Colour, heading: float, bend: float) -> None:
    stem = curve(-rect(70, heading + bend / 3), heading, 250, lambda t: bend * t + 0.5 * sin(t * 8) + 9 * t ** 14)
    sheet.foliage(stem[:80], 11, 20, colour, 0.05)
    sheet.stroke(stem, 3.6, 1.2, shade(colour, -0.15))
    for index in (18, 42, 66):
        sheet.bloom(stem[index], 9, blossom)


def wreath(sheet: Sheet, radius: float, colour: Colour, blossoms: list[Colour], share: float = 1) -> None:
    ring = trace(lambda t: rect(radius, tau * (t * share - 0.25 - share / 2)), 200)
    sheet.stroke(ring, 4, 4, BARK)
    sheet.foliage(ring, int(radius * share * 0.62), 12 + radius * 0.13, colour, 0)
    count = int(radius * share / 8)
    for index in range(count):
        point = along(ring, (index + 0.5) / count)[0]
        if blossoms[index % len(blossoms)] == CORAL:
            sheet.berries(point, CORAL)
        else:
            sheet.bloom(point, sheet.random.uniform(10, 14), blossoms[index % len(blossoms)])


def mushroom(sheet: Sheet, colour: Colour, radius: float, height: float, dome: float, lean: float) -> None:
    stalk = curve(30j, -pi / 2, height, lambda t: lean * t)
    top, across = stalk[-1], rect(radius, lean * 0.7)
    sheet.oval(top, across * 0.96, shade(CREAM, -0.25), 0.22)
    sheet.stroke(stalk, radius * 0.55, radius * 0.32, CREAM)
    cap = trace(lambda t: top + across * complex(cos(t * pi), -dome * sin(t * pi) ** 0.8), 47)
    sheet.fill(cap[:-1] + trace(lambda t: top + across * complex(2 * t - 1, 0.07 * sin(t * pi))), colour)
    for x, y, size in ((-0.6, 0.3, 0.12), (-0.22, 0.68, 0.16), (0.1, 0.24, 0.11), (0.38, 0.62, 0.1), (0.68, 0.26, 0.1)):
        sheet.oval(top + across * complex(x, -y * dome), across * size, shade(colour, 0.85), 0.75, False)
    for tilt in (-0.9, -0.4, 0.7):
        sheet.leaf(31j + tilt * radius * 0.3, rect(radius * 0.5, tilt - pi / 2), LIME, 0.13)


def butterfly(sheet: Sheet, colour: Colour, size: float, tilt: float) -> None:
    up = rect(1, tilt - pi / 2)
    for side in (-1, 1):
        for angle, length in ((2.25, 0.72), (1.05, 1)):
            reach = up * rect(size * length, side * angle)
            sheet.petal(0, reach, shade(colour, -0.6), 0.46)
            sheet.petal(0, reach * 0.8, colour, 0.44, False)
            sheet.petal(0, reach * 0.48, shade(colour, 0.5), 0.36, False)
            for spot in (-0.2, 0, 0.2):
                sheet.oval(reach * rect(0.9 - abs(spot) * 0.2, spot), size * 0.035, CREAM, edge=False)
        sheet.stroke(curve(up * size * 0.2, tilt - pi / 2, size * 0.5, lambda t: side * t), 0.3, 0.3, BARK)
    sheet.oval(-up * size * 0.08, up * size * 0.36, shade(BARK, -0.4), 0.2)


def snail(sheet: Sheet, phase: float) -> None:
    head, shell = complex(30 + 5 * sin(phase), -8 + 2 * cos(phase)), complex(-6, -5 + 1.5 * sin(phase))
    skin = shade(GOLD, 0.45)
    for tilt in (-0.25, 0.45):
        feeler = curve(head, tilt - pi / 2 + 0.15 * cos(phase), 19, lambda t: 0.3 * t)
        sheet.stroke(feeler, 2, 1, skin)
        sheet.oval(feeler[-1], 2.2, skin)
    back = trace(lambda t: -42 + 3 * sin(phase) + 22j + t * 62 - 15j * sin(t * pi / 2))
    neck = trace(lambda t: head + rect(8.5, pi + t * pi * 1.1))
    sheet.fill(back + neck + trace(lambda t: head.real + 5 - t * 66 + 1j * (22 + sin(t * 16 + phase))), skin)
    sheet.oval(head + 3, 1.6, INK, edge=False)
    sheet.oval(shell, 22, AMBER)
    sheet.oval(shell - 2 - 2j, 17, shade(AMBER, 0.25), edge=False)
    sheet.stroke(trace(lambda t: shell + rect(1 + 20 * t, 1.1 + (t - 1) * 2.3 * tau), 120), 1.4, 2.4,
                 shade(CORAL, -0.35), False)


def grass(sheet: Sheet, colour: Colour, height: float) -> None:
    for tilt in (-0.8, 0.75, -0.45, 0.4, -0.15, 0.1):
        reach = rect(height * sheet.random.uniform(0.8, 1) * (1 - abs(tilt) * 0.4), tilt - pi / 2)
        sheet.leaf(tilt * 9, reach, shade(colour, -abs(tilt) * 0.3), 0.07, -tilt * 0.16)


def plate(sheet: Sheet, width: float, height: float, radius: float, colour: Colour, face: Colour, rim: float) -> None:
    def rounded(inset: float, lift: float) -> Line:
        x, y = width / 2 - radius - 1, height / 2 - radius - 1
        corners = (complex(x, y - lift), complex(-x, y - lift), complex(-x, -y), complex(x, -y))
        return [corner + rect(radius - inset, (quarter + step / 12) * pi / 2)
                for quarter, corner in enumerate(corners) for step in range(13)]
    sheet.fill(rounded(0, 0), shade(colour, -0.25))
    sheet.fill(rounded(0, 3), colour, False)
    sheet.fill(rounded(rim, 3), face, False)


def draw(name: str, paint: Callable[..., None], *arguments: object) -> Image.Image:
    sheet = Sheet(name)
    paint(sheet, *arguments)
    return sheet.save(name)


def draw_plants() -> None:
    for name, *flowers in (("daisy", CREAM, 12, 27, 104, 0.6), ("poppy", CORAL, 5, 25, 120, -0.8),
                           ("sunflower", GOLD, 16, 38, 150, 0.4), ("cosmos", ROSE, 8, 28, 112, 0.9),
                           ("aster", LILAC, 13, 24, 90, -0.6), ("flax", SKY, 5, 19, 84, 1.0),
                           ("marigold", AMBER, 10, 22, 72, -0.5)):
        draw(f"flowers/{name}", flower, *flowers)
    for name, colour, radius, petals in (("cherry", ROSE, 17, 5), ("daisy", CREAM, 20, 12), ("flax", SKY, 14, 5),
                                         ("aster", LILAC, 22, 13), ("buttercup", GOLD, 13, 5), ("geum", AMBER, 19, 9)):
        draw(f"flowers/heads/{name}", Sheet.bloom, 0j, radius, colour, petals)
    draw("flowers/bluebell", bells, SKY, 2.3)
    draw("flowers/snowdrop", bells, CREAM, -2.2)
    for name, *ferns in (("tall", LEAF, 190, 0.9), ("arched", TEAL, 170, -1.9), ("young", LIME, 120, 1.5)):
        draw(f"ferns/{name}", fern, *ferns)
    for name, *branches in (("cherry", ROSE, LIME, 220, -0.9, 1.2), ("rowan", CORAL, LEAF, 180, -0.3, -1.1),
                            ("sloe", SKY, TEAL, 160, -2.6, 0.9), ("apple", CREAM, LEAF, 170, 0.2, 1.0)):
        draw(f"branches/{name}", branch, *branches)
    for name, *vines in (("clematis", LEAF, LILAC, -1.9, 2.2), ("jasmine", TEAL, CREAM, -0.9, 0.5),
                         ("sweet_pea", LIME, ROSE, 0.2, 1.9)):
        draw(f"vines/{name}", vine, *vines)
    draw("wreaths/spring", wreath, 84, LEAF, [ROSE, CREAM, LILAC])
    draw("wreaths/winter", wreath, 60, TEAL, [CORAL, CORAL, CREAM])
    draw("wreaths/autumn", wreath, 48, AMBER, [CORAL, GOLD])
    draw("wreaths/arch", wreath, 92, LIME, [SKY, CREAM], 0.56)
    for name, *mushrooms in (("agaric", CORAL, 38, 52, 0.8, 0.2), ("bolete", BARK, 28, 30, 0.75, -0.15),
                             ("amethyst", LILAC, 19, 54, 1.2, -0.45), ("honey", AMBER, 24, 42, 0.55, 0.5),
                             ("button", ROSE, 15, 20, 0.95, 0.1)):
        draw(f"mushrooms/{name}", mushroom, *mushrooms)
    for name, colour, reach in (("beech", LEAF, 34 - 26j), ("birch", GOLD, -18 - 26j), ("maple", CORAL, 30 - 20j),
                                ("willow", TEAL, -40 - 22j), ("hazel", AMBER, 16 - 28j)):
        draw(f"leaves/{name}", Sheet.leaf, 0j, reach, colour)
    for name, colour, height in (("meadow", LIME, 62), ("sedge", TEAL, 84), ("tuft", LEAF, 38)):
        draw(f"grass/{name}", grass, colour, height)


def draw_creatures() -> None:
    for name, *butterflies in (("blue", SKY, 36, -0.4), ("emperor", LILAC, 30, 0.1), ("brimstone", GOLD, 22, -0.7)):
        draw(f"butterflies/{name}", butterfly, *butterflies)
    monarch = draw("butterflies/monarch_right", butterfly, AMBER, 42, 0.5)
    ImageOps.mirror(monarch).save(FOLDER / "butterflies/monarch_left.png", optimize=True)
    for frame in range(6):
        sheet = Sheet("snail")
        snail(sheet, frame * tau / 6)
        sheet.save(f"snail/walk_{frame + 1:02}", (-52, -40, 52, 28))


def draw_interface() -> None:
    sheet = Sheet("panel")
    plate(sheet, 96, 96, 16, BARK, CREAM, 7)
    for x, y in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        sheet.bloom(complex(x * 36, y * 35 - 1), 9, ROSE)
    sheet.save("ui/panel", (-48, -48, 48, 48))
    for name, colour in (("normal", LEAF), ("hover", LIME), ("pressed", TEAL), ("danger", CORAL)):
        sheet = Sheet(name)
        plate(sheet, 96, 36, 11, shade(colour, 0.3), colour, 2)
        sheet.save(f"ui/button_{name}", (-48, -18, 48, 18))


if __name__ == "__main__":
    draw_plants()
    draw_creatures()
    draw_interface()
