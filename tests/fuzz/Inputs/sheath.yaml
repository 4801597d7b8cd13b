version: 1
files: [src/*.cu, "**/main.cpp"]
flags: -Iinclude -include 'a b.h' -DCAMERAS=4
baseline: known.json
verify:
  assume: [width <= 4096, height <= 4096]
harden: {output: hardened, memory: traditional}
