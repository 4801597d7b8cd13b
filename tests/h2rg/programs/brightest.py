"""brightest.py SLOPE.fits: the row and the column of each integration's highest slope, and its flags."""

import math
import sys

import fits

found = fits.read(sys.argv[1])
width, height = found["SCI"].shape[:2]
slopes = [-math.inf if math.isnan(each) else each for each in found["SCI"].values]
for first in range(0, len(slopes), width * height):
    at = max(range(first, first + width * height), key=slopes.__getitem__)
    print(*divmod(at - first, width), found["DQ"].values[at])
