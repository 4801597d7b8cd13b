#include "rewrite/optimise/optimise.hpp"

#include "rewrite/optimise/passes.hpp"

namespace sheath::rewrite::optimise {
namespace {

using optimisation = void (*)(survey &, changes &);

/// A survey serves one pass after another until one of them changes the program.
std::vector<pass> as_passes(std::initializer_list<optimisation> optimisations) {
  const auto latest = std::make_shared<std::unique_ptr<survey>>();
  std::vector<pass> passes;
  for (const optimisation each : optimisations)
    passes.emplace_back([=](const tree &program) -> llvm::Expected<changes> {
      if (*latest == nullptr || !(*latest)->describes(program)) {
        latest->reset();
        if (llvm::Error error = survey::make(program).moveInto(*latest))
          return error;
      }
      changes wanted;
      each(**latest, wanted);
      return wanted;
    });
  return passes;
}

} // namespace

std::vector<pass> hoisting_only() { return as_passes({hoist_allocations, hoist_pins, share_storage}); }

std::vector<pass> before_fusion() {
  // A wait that has left its loop may cover others, or be covered.
  return as_passes({hoist_allocations, hoist_pins, upload_once, read_tables_in_place, remove_dead_commands, upload_once,
                    remove_waits, sink_waits, remove_waits});
}

std::vector<pass> after_fusion() { return as_passes({remove_waits, share_storage, record_runs}); }

} // namespace sheath::rewrite::optimise
