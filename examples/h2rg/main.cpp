// Reduces the ramps of H2RG infrared detectors to slopes. docs/h2rg.md is its manual.
#include "commands.hpp"

#include "../common/messages.hpp"

#include <cstdio>

namespace {

constexpr const char *help = R"(Reduces the raw ramps of H2RG infrared detectors to slopes, on a CPU or a GPU.

Usage:
  h2rg process RAMP.fits -o SLOPE.fits   Correct a ramp, remove cosmic rays, and fit each pixel's slope
  h2rg simulate -o RAMP.fits             Make a ramp of a star field whose truth is known
  h2rg tune                              Find the fastest --in-flight and --group-size for the device
  h2rg COMMAND --help                    Print a command's options

SHEATH_DEVICE=cpu|cuda|opencl picks the device. Each gives the same bits.
Exit status: 0 done; 1 the device failed; 2 bad usage, or a file that cannot be read or written.
)";

} // namespace

int main(int argc, char **argv) {
  app::start("h2rg");
  if (argc < 2) {
    std::fputs(help, stderr);
    return app::bad_input;
  }
  const std::string command = argv[1];
  const std::span<char *const> words(argv + 2, argc - 2);
  if (command == "process")
    h2rg::process(words);
  else if (command == "simulate")
    h2rg::simulate(words);
  else if (command == "tune")
    h2rg::tune(words);
  else if (command == "--help" || command == "-h" || command == "help")
    std::fputs(help, stdout);
  else
    app::fail("unknown command '" + command + "'; the commands are process, simulate and tune");
  return 0;
}
