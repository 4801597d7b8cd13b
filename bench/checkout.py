"""Where Sheath's sources and its built programs are."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / "build" / "bin"
