"""Writes ramp.fits, calibration.fits and expected.fits, whose SCI and DQ are what the formulas give."""

import argparse
import random

import fits
import stages


def pair(text):
    return [int(each) for each in text.split(",")]


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=pair, default=[96, 20])
    parser.add_argument("--start", type=pair, help="SUBSTRT of a subarray of 2048x2048; otherwise the frame is whole")
    parser.add_argument("--axes", type=pair, default=[1, 2], help="FASTAXIS and SLOWAXIS")
    parser.add_argument("--outputs", type=int)
    parser.add_argument("--groups", type=int, default=5)
    parser.add_argument("--frames", type=int, default=1)
    parser.add_argument("--integrations", type=int, default=1)
    parser.add_argument("--noise", type=int, default=10)
    parser.add_argument("--wild", action="store_true", help="values and coefficients of any size")
    parser.add_argument("--uncalibrated", action="store_true")
    parser.add_argument("--tiled", action="store_true")
    parser.add_argument("--set", action="append", default=[], help="KEY=VALUE in the header, or KEY= to leave it out")
    return parser.parse_args()


def make_pixels(given):
    """The pixels in the file's order, and the number of the detector's channels."""
    whole = [2048, 2048] if given.start else given.size
    start = [each - 1 for each in given.start or [1, 1]]
    fast = abs(given.axes[0]) - 1
    channel_width = -(-whole[fast] // given.outputs) if given.outputs else 64
    pixels = []
    for y in range(given.size[1]):
        for x in range(given.size[0]):
            place = [start[0] + x, start[1] + y]
            is_border = [not 4 <= place[axis] < whole[axis] - 4 for axis in (0, 1)]
            column = place[fast] if given.axes[0] > 0 else whole[fast] - 1 - place[fast]
            channel = column // channel_width
            pixels.append(stages.Pixel(column, place[1 - fast], channel, is_border[fast], is_border[1 - fast]))
    return pixels, -(-whole[fast] // channel_width)


def calibrate(given, pixels, channels, chance):
    def any_short():
        return chance.choice([-32768, 32767, chance.randint(-32768, 32767)])

    first = any_short if given.wild else lambda: chance.randint(8000, 8400)
    curves = [(first(), any_short(), any_short(), any_short()) for _ in range(channels)]
    limits = [chance.randint(64000 if given.wild else 50000, 65535) for _ in range(channels)]
    for each in pixels:
        each.bias = chance.choice([0, 65535, chance.randrange(65536)]) if given.wild else chance.randint(9000, 15000)
        each.curve, each.limit = curves[each.channel], limits[each.channel]
    images = {
        "BIAS": fits.Image(given.size, [each.bias for each in pixels]),
        "LINEARITY": fits.Image([4, channels], [c for curve in curves for c in curve], zero=0),
        "SATURATION": fits.Image([channels], limits),
    }
    fits.write("calibration.fits", {}, images)


def make_frames(given, pixels, chance):
    count = given.groups * given.frames
    if given.wild:
        return [[chance.choice([0, 64000, chance.randrange(65536)]) for _ in pixels] for _ in range(count)]
    rates = [0 if each.is_side or each.is_end else 10 ** chance.uniform(0, 5) / count for each in pixels]
    levels = [float(each.bias or chance.randint(9000, 15000)) for each in pixels]
    frames = []
    for _ in range(count):
        drift = [chance.gauss(0, 30) for _ in range(97)]
        frames.append([])
        for at, each in enumerate(pixels):
            levels[at] += rates[at] + (chance.randint(40, 400) if rates[at] and chance.random() < 0.3 / count else 0)
            noise = drift[(2 * each.channel + each.column % 2) % 97] + drift[each.row // 8 % 97] + chance.gauss(0, 10)
            frames[-1].append(stages.stored(round(levels[at] + noise)))
    return frames


def main():
    given, chance, seconds = read_options(), random.Random(1), 10.737
    pixels, channels = make_pixels(given)
    if not given.uncalibrated:
        calibrate(given, pixels, channels, chance)
    # Without a bias, any pedestal at which nothing is cut off gives the same result.
    pedestal = 12000 if given.uncalibrated else 500
    exposure = [make_frames(given, pixels, chance) for _ in range(given.integrations)]
    for each in pixels if given.uncalibrated else []:
        each.bias = pedestal
    results = [
        each
        for frames in exposure
        for each in stages.reduce(frames, pixels, given.frames, seconds, given.noise, pedestal)
    ]

    header = {"NINTS": given.integrations, "NGROUPS": given.groups, "NFRAMES": given.frames, "GROUPGAP": 0}
    header |= {"TFRAME": seconds / given.frames, "TGROUP": seconds, "SUBARRAY": "PART" if given.start else "FULL"}
    header |= dict(zip(["SUBSTRT1", "SUBSTRT2", "FASTAXIS", "SLOWAXIS"], (given.start or [1, 1]) + given.axes))
    header |= {"TARGNAME": "NGC 1"} | ({"NOUTPUTS": given.outputs} if given.outputs else {})
    for key, value in (each.split("=") for each in given.set):
        header[key] = int(value) if value.lstrip("-").isdigit() else value
    shape = [*given.size, given.groups * given.frames, given.integrations]
    ramp = fits.Image(shape, [value for frames in exposure for frame in frames for value in frame])
    header = {key: value for key, value in header.items() if value != ""}
    fits.write("ramp.fits", header, {"SCI": ramp}, fits.tiled if given.tiled else fits.plain)

    shape = given.size + ([given.integrations] if given.integrations > 1 else [])
    slopes, flags = zip(*results, strict=True)
    expected = {"SCI": fits.Image(shape, slopes, -32, 0), "DQ": fits.Image(shape, flags, 32, 1 << 31)}
    fits.write("expected.fits", {}, expected)


main()
