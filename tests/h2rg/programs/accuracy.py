"""accuracy.py SLOPE.fits TRUTH.fits: how the slopes of one integration differ from those of `h2rg simulate`."""

import statistics
import sys

import fits
import stages

found, truth = fits.read(sys.argv[1]), fits.read(sys.argv[2])
columns = found["SCI"].values, found["DQ"].values, truth["SCI"].values, truth["HITS"].values
lit = [each for each in zip(*columns, strict=True) if not each[1] & (stages.REFERENCE | stages.SATURATED)]
kinds = {
    "sky": [each for each in lit if each[3] == 0 and each[2] < 11],
    "stars": [each for each in lit if each[3] == 0 and each[2] > 100],
    "early hits": [each for each in lit if each[3] in (1, 2)],
    "later hits": [each for each in lit if each[3] > 2],
}
for name, pixels in kinds.items():
    errors = [slope - rate for slope, _, rate, _ in pixels]
    bias, noise = statistics.fmean(errors), statistics.pstdev(errors)
    flagged = statistics.fmean(flags & stages.JUMP != 0 for _, flags, _, _ in pixels)
    verdict = "unbiased" if abs(bias) < noise / 10 else "biased"
    print(f"{name}: {len(pixels)} pixels, {flagged:.2%} flagged, bias {bias:.3f} DN/s, noise {noise:.3f}: {verdict}")
