# The front door. Each target does all the set-up that it needs; CMake does the building.

export SHEATH_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/sheath
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local
FOR = 60

toolchain := $(shell SHEATH_CACHE='$(SHEATH_CACHE)' scripts/setup)
ifeq ($(toolchain),)
$(error set-up failed)
endif
export PATH := $(toolchain):$(PATH)

.PHONY: build install demo test fuzz bench lint format clean

build: build/build.ninja
	@env cmake --build build --parallel $(JOBS)

build/build.ninja:
	env cmake -S . -B build -G Ninja -DCMAKE_CXX_COMPILER='$(toolchain)/clang++' \
	  -DCMAKE_C_COMPILER='$(toolchain)/clang' -DCMAKE_PREFIX_PATH='$(toolchain)/..' -DSHEATH_CACHE='$(SHEATH_CACHE)'

install: export prefix := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
install: build/build.ninja
	@env cmake --build build --parallel $(JOBS) --target sheath sheath++
	@env cmake --install build --prefix "$$prefix"

demo: export FRAME := $(value FRAME)
demo: build/build.ninja
	@env cmake --build build --parallel $(JOBS) --target sheath sheath++ road-frame
	@examples/demo/run

test: build
	@scripts/setup --pocl
	@env cmake --build build --parallel $(JOBS) --target test-programs
	@env ctest --test-dir build --parallel $(JOBS) --output-on-failure

fuzz: build/build.ninja
	@env cmake --build build --parallel $(JOBS) --target sheath fuzz-readers
	@tests/fuzz/run.py build/tests/bin/fuzz-readers build/fuzz $(READERS) -max_total_time=$(FOR)

bench: build
	@bench/steps.py

lint: build/build.ninja
	@env cmake --build build --target lint-own-code
	@JOBS=$(JOBS) scripts/lint $(FILES)

format:
	@scripts/lint --fix-format $(FILES)

clean:
	rm -rf build
