#!/usr/bin/env python3
"""Times the motion detector from file to file, at 768x576. docs/motion.md has the results, and a frame of the film.

Without a video of your own, it draws a film of discs that cross a tiled floor.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from checkout import BIN

WIDTH, HEIGHT, FRAMES = 768, 576, 200

# Where each starts, how far it goes in a frame, its radius and its colour. The last stands still.
DISCS = [
    ((120, 150), (5, 1), 60, (250, 210, 90)),
    ((620, 420), (-3, -4), 80, (20, 40, 90)),
    ((560, 130), (0, 0), 50, (240, 240, 240)),
]


def draw_film(path: Path) -> None:
    tiles = [bytes((110, 130, 120)), bytes((140, 160, 150))]
    floor = b"".join(tiles[(x // 96 + y // 96) % 2] for y in range(HEIGHT) for x in range(WIDTH))
    with path.open("wb") as film:
        for number in range(FRAMES):
            frame = bytearray(floor)
            for (x, y), (across, down), radius, colour in DISCS:
                x, y = (x + across * number) % WIDTH, (y + down * number) % HEIGHT
                for row in range(max(y - radius, 0), min(y + radius + 1, HEIGHT)):
                    half = round((radius**2 - (row - y) ** 2) ** 0.5)
                    left, right = max(x - half, 0), min(x + half + 1, WIDTH)
                    frame[3 * (row * WIDTH + left) : 3 * (row * WIDTH + right)] = bytes(colour) * (right - left)
            film.write(f"P6\n{WIDTH} {HEIGHT}\n255\n".encode() + frame)


def frames_a_second(*words: str | Path) -> float:
    """With the start of the program."""
    start = time.perf_counter()
    summary = subprocess.check_output([BIN / "motion", *words], text=True)
    return int(summary.split()[0]) / (time.perf_counter() - start)


def save_picture(frames: Path, number: int, path: Path) -> None:
    with frames.open("rb") as film:
        film.seek(3 * WIDTH * HEIGHT * number)
        picture = frames.with_suffix(".ppm")
        picture.write_bytes(f"P6\n{WIDTH} {HEIGHT}\n255\n".encode() + film.read(3 * WIDTH * HEIGHT))
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", picture, "-pred", "mixed", path], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path)
    parser.add_argument("--picture", type=Path, help="save a marked frame of the drawn film here, through ffmpeg")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        video = given.video or folder / "film.ppm"
        if given.video is None:
            draw_film(video)
        print("| Output | Frames a second |\n| --- | ---: |")
        for ending in [".mkv", ".mp4", ".rgb"]:
            print(f"| `{ending}` | {frames_a_second(video, '-o', folder / f'out{ending}'):.0f} |", flush=True)
        plain = frames_a_second(video, "-o", folder / "plain.rgb", "--sequential")
        print(f"| `.rgb`, with `--sequential` | {plain:.0f} |")
        subprocess.run(["cmp", folder / "out.rgb", folder / "plain.rgb"], check=True)
        if given.picture is not None:
            save_picture(folder / "out.rgb", 12, given.picture)


if __name__ == "__main__":
    main()
