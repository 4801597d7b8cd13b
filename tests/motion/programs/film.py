"""Makes films as PPM frames one after another, and says what the motion detector must give for them.

film.py noise|rectangle|still WIDTH HEIGHT FRAMES [THRESHOLD] writes in.ppm and expected.rgb, and prints the number of
pixels that move in each frame.
"""

import random
import sys
from pathlib import Path


def to_ycbcr(r, g, b):
    return (
        16 + ((66 * r + 129 * g + 25 * b + 128) >> 8),
        128 + ((-38 * r - 74 * g + 112 * b + 128) >> 8),
        128 + ((112 * r - 94 * g - 18 * b + 128) >> 8),
    )


def to_rgb(y, cb, cr):
    c, d, e = 298 * (y - 16) + 128, cb - 128, cr - 128
    return [min(max(each >> 8, 0), 255) for each in (c + 409 * e, c - 100 * d - 208 * e, c + 516 * d)]


def edges(frame, threshold):
    light = [[to_ycbcr(*pixel)[0] for pixel in row] for row in frame]
    found = set()
    for y in range(1, len(frame) - 1):
        for x in range(1, len(frame[0]) - 1):
            (a, b, c), (d, _, f), (g, h, i) = (row[x - 1 : x + 2] for row in light[y - 1 : y + 2])
            if abs(c + 2 * f + i - a - 2 * d - g) + abs(g + 2 * h + i - a - 2 * b - c) >= threshold:
                found.add((x, y))
    return found


def pixel_of(kind, number, x, y, chance):
    if kind == "rectangle":
        return (220, 220, 220) if 5 <= x - 55 * number < 15 and 5 <= y < 15 else (60, 60, 60)
    if kind == "still":
        return (x * 37 % 256, y * 91 % 256, x * y % 256)
    return [chance.choice([0, 255]) if chance.random() < 0.05 else chance.randint(90, 160) for _ in range(3)]


def main(kind, width, height, count, threshold=96):
    chance, film, expected, before = random.Random(1), b"", b"", None
    for number in range(count):
        frame = [[pixel_of(kind, number, x, y, chance) for x in range(width)] for y in range(height)]
        film += f"P6\n{width} {height}\n255\n".encode() + bytes(each for row in frame for p in row for each in p)
        now = edges(frame, threshold)
        moving, before = now ^ (now if before is None else before), now
        for y, row in enumerate(frame):
            colours = ([255, 0, 0] if (x, y) in moving else to_rgb(*to_ycbcr(*p)) for x, p in enumerate(row))
            expected += bytes(each for colour in colours for each in colour)
        print(len(moving))
    Path("in.ppm").write_bytes(film)
    Path("expected.rgb").write_bytes(expected)


main(sys.argv[1], *map(int, sys.argv[2:]))
