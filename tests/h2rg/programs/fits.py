"""As much of FITS as the tests need, with nothing of CFITSIO."""

import gzip
import math
import struct
from dataclasses import dataclass, field
from pathlib import Path

BLOCK = 2880
CODES = {16: "h", 32: "i", -32: "f"}


@dataclass
class Image:
    shape: list
    values: list
    bits: int = 16
    zero: int = 32768
    header: dict = field(default_factory=dict)

    def packed(self, values):
        return struct.pack(f">{len(values)}{CODES[self.bits]}", *(each - self.zero for each in values))


def block(header, data=b""):
    def card(key, value):
        text = f"'{value:<8}'" if isinstance(value, str) else f"{'T' if value is True else value!s:>20}"
        return f"{key:<8}= {text}".ljust(80)

    text = "".join(card(*each) for each in header.items()) + "END".ljust(80)
    return text.encode() + b" " * (-len(text) % BLOCK) + data + bytes(-len(data) % BLOCK)


def axes(prefix, shape):
    return {f"{prefix}NAXIS": len(shape)} | {f"{prefix}NAXIS{at + 1}": each for at, each in enumerate(shape)}


def plain(name, image):
    header = {"XTENSION": "IMAGE", "BITPIX": image.bits} | axes("", image.shape) | {"PCOUNT": 0, "GCOUNT": 1}
    return block(header | {"BZERO": image.zero, "EXTNAME": name}, image.packed(image.values))


def tiled(name, image):
    """Each row is a tile."""
    width = image.shape[0]
    tiles = [gzip.compress(image.packed(image.values[at : at + width])) for at in range(0, len(image.values), width)]
    table, heap = b"", b""
    for each in tiles:
        table, heap = table + struct.pack(">ii", len(each), len(heap)), heap + each
    header = {"XTENSION": "BINTABLE", "BITPIX": 8} | axes("", [8, len(tiles)]) | {"PCOUNT": len(heap), "GCOUNT": 1}
    header |= {"TFIELDS": 1, "TTYPE1": "COMPRESSED_DATA", "TFORM1": f"1PB({max(map(len, tiles))})", "ZIMAGE": True}
    header |= {"ZCMPTYPE": "GZIP_1", "ZBITPIX": image.bits} | axes("Z", image.shape)
    return block(header | {"BSCALE": 1, "BZERO": image.zero, "EXTNAME": name}, table + heap)


def write(path, header, images, form=plain):
    primary = block({"SIMPLE": True, "BITPIX": 8, "NAXIS": 0, "EXTEND": True} | header)
    Path(path).write_bytes(primary + b"".join(form(*each) for each in images.items()))


def read(path):
    """The images of a plain file, by name. The primary one has the name ''."""
    data, at, images = Path(path).read_bytes(), 0, {}
    while at < len(data):
        header = {}
        while (card := data[at : at + 80].decode()).rstrip() != "END":
            header[card[:8].strip()] = card[10:].partition(" /")[0].strip(" '")
            at += 80
        at += 80 + -(at + 80) % BLOCK
        shape = [int(header[f"NAXIS{axis + 1}"]) for axis in range(int(header["NAXIS"]))]
        bits, zero, values = int(header["BITPIX"]), int(header.get("BZERO", 0)), []
        if shape:
            values = [each + zero for each in struct.unpack_from(f">{math.prod(shape)}{CODES[bits]}", data, at)]
        images[header.get("EXTNAME", "")] = Image(shape, values, bits, zero, header)
        at += len(values) * abs(bits) // 8
        at += -at % BLOCK
    return images
