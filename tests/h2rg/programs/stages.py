"""The stages as their formulas give them, in integers of any size. It shares nothing with the application."""

import math
import struct
from collections import defaultdict
from dataclasses import dataclass

DO_NOT_USE, SATURATED, JUMP, REFERENCE = 1, 2, 4, 1 << 31


@dataclass
class Pixel:
    """Its place on the detector, and its calibration."""

    column: int
    row: int
    channel: int
    is_side: bool
    is_end: bool
    bias: int = 0
    curve: tuple = (8192, 0, 0, 0)
    limit: int = 60000


def stored(value):
    return min(max(value, 0), 65535)


def mean(values):
    return (2 * sum(values) + len(values)) // (2 * len(values))


def truncated(dividend, divisor):
    return abs(dividend) // divisor * (1 if dividend >= 0 else -1)


def float32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def linearised(raw, pixel, pedestal):
    x = raw - pixel.bias
    p2 = x // 2 * x // 2**16
    p3 = p2 * x // 2**16
    p4 = p3 * x // 2**16
    c1, c2, c3, c4 = pixel.curve
    return stored(pedestal + c1 * x // 2**13 + c2 * p2 // 2**17 + c3 * p3 // 2**21 + c4 * p4 // 2**19)


def corrected(frame, pixels, pedestal):
    values = [linearised(raw, pixel, pedestal) for raw, pixel in zip(frame, pixels, strict=True)]
    ends = defaultdict(list)
    for value, pixel in zip(values, pixels, strict=True):
        if pixel.is_end:
            ends[pixel.channel, pixel.column % 2].append(value)
    drift = {key: mean(each) - pedestal for key, each in ends.items()}
    values = [stored(v - drift.get((p.channel, p.column % 2), 0)) for v, p in zip(values, pixels, strict=True)]
    sides = defaultdict(list)
    for value, pixel in zip(values, pixels, strict=True):
        for row in range(pixel.row - 4, pixel.row + 5) if pixel.is_side else []:
            sides[row].append(value)
    drift = {row: mean(each) - pedestal for row, each in sides.items()}
    return [stored(value - drift.get(pixel.row, 0)) for value, pixel in zip(values, pixels, strict=True)]


def fitted(groups, seconds, noise):
    """The slope and the flags of a pixel's unsaturated groups."""
    sy = sxy = offset = flags = 0
    for n, y in enumerate(groups):
        if n >= 2:
            b = truncated(6 * (2 * sxy - (n + 1) * sy), n * (n - 1))
            prediction = truncated(sy, n) + truncated(b, 2)
            if y - offset > prediction + 6 * math.isqrt(abs(b) + noise**2):
                offset = y - prediction
                flags |= JUMP
        sy += y - offset
        sxy += (n + 1) * (y - offset)
    n = len(groups)
    if n < 2:
        return math.nan, flags | DO_NOT_USE
    return float32(float32(6 * (2 * sxy - (n + 1) * sy)) / float32(float32(n * (n * n - 1)) * float32(seconds))), flags


def reduce(frames, pixels, in_group, seconds, noise, pedestal):
    """The slope and the flags of each pixel of one integration."""
    level = [corrected(frame, pixels, pedestal) for frame in frames]
    for at, pixel in enumerate(pixels):
        usable = next((number for number, frame in enumerate(frames) if frame[at] > pixel.limit), len(frames))
        values = [frame[at] for frame in level[: usable - usable % in_group]]
        groups = [mean(values[first : first + in_group]) for first in range(0, len(values), in_group)]
        slope, flags = fitted(groups, seconds, noise)
        flags |= (SATURATED if usable < len(frames) else 0) | (REFERENCE if pixel.is_side or pixel.is_end else 0)
        yield slope, flags
