"""same_slopes.py FILE...: fails unless each has the SCI and DQ of expected.fits, bit for bit."""

import sys

import fits

expected = fits.read("expected.fits")
for path in sys.argv[1:]:
    found = fits.read(path)
    for name in ["SCI", "DQ"]:
        ours, theirs = found[name], expected[name]
        if (ours.shape, ours.bits, ours.zero) != (theirs.shape, theirs.bits, theirs.zero):
            sys.exit(f"{path}: {name} is {ours.shape} of {ours.bits} bits, not {theirs.shape} of {theirs.bits}")
        for at, (one, other) in enumerate(zip(ours.values, theirs.values, strict=True)):
            if repr(one) != repr(other):
                sys.exit(f"{path}: pixel {at} of {name} is {one}, not {other}")
