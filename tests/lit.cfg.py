"""Each test is an input with its commands and its expected output inside. docs/contributing.md explains them."""

import os
import shutil
from pathlib import Path

import lit.formats

source = Path(config.source_root)
build = Path(config.build_root)

config.name = "sheath"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test", ".cpp", ".cu", ".cl", ".ll"]
config.excludes = ["Inputs", "programs"]
config.test_source_root = str(source / "tests")
config.test_exec_root = str(build / "tests")

path = [str(build / "bin"), str(build / "tests" / "bin"), str(source / "tests" / "bin"), *config.tool_folders]
config.environment["PATH"] = os.pathsep.join([*path, config.environment["PATH"]])
config.environment["SHEATH_CACHE"] = config.cache
for name in ["HOME", "SHEATH_DEVICE", "SHEATH_SHARED_MEMORY"]:
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions.append(("%root", str(source)))
config.substitutions.append(("%libraries", str(build / "tests" / "lib")))

# Data that belongs to others lies beside the checkout, where it exists.
outside = Path(os.environ.get("SHEATH_OUTSIDE_DATA", source.parent / "shared"))
if (outside / "data").is_dir():
    config.available_features.add("outside-data")
    config.substitutions.append(("%outside", str(outside)))

# Tests see the OpenCL driver only through on-opencl, unless it is the default device of them all.
vendors = Path(os.environ.get("TEST_OPENCL_VENDORS", Path(config.cache) / "pocl" / "etc" / "OpenCL" / "vendors"))
libraries = os.environ.get("TEST_OPENCL_LIBRARIES", str(build / "tests" / "loader"))
config.environment.update(TEST_OPENCL_VENDORS=str(vendors), TEST_OPENCL_LIBRARIES=libraries)
config.environment["OCL_ICD_VENDORS"] = str(build / "tests" / "no-drivers")
config.environment["POCL_CACHE_DIR"] = str(Path(config.cache) / "pocl-kernels")
if os.environ.get("SHEATH_DEVICE") == "opencl":
    config.environment.update(OCL_ICD_VENDORS=str(vendors), LD_LIBRARY_PATH=libraries)
if any(vendors.glob("*.icd")):
    config.available_features.add("opencl")

# Every SPIR-V module that any test makes lands here, and is validated after the last.
config.environment["SHEATH_KEEP_SPIRV"] = str(build / "tests" / "spirv-modules")

for feature, program in {"chromium": "chromium", "gdb": "gdb", "nvcc": "nvcc", "octave": "octave-cli"}.items():
    if shutil.which(program):
        config.available_features.add(feature)
config.available_features.update(filter(shutil.which, ["aarch64-linux-gnu-g++", "g++", "qemu-aarch64"]))
if shutil.which("ccache", path=config.environment["PATH"]):
    config.available_features.add("ccache")
if os.system("unshare --map-root-user --mount mount -t tmpfs none /tmp 2> /dev/null") == 0:
    config.available_features.add("namespaces")
