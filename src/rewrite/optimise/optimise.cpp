#include "rewrite/optimise/optimise.hpp"

#include "rewrite/fuse/fuse.hpp"
#include "rewrite/optimise/passes.hpp"

namespace sheath::rewrite::optimise {
namespace {

using optimisation = void (*)(survey &, changes &);

/// A survey serves one pass after another until one of them changes the program.
std::vector<pass> as_passes(std::vector<optimisation> optimisations) {
  optimisations.push_back([](survey &, changes &) {}); // whose survey shows that the result compiles
  const auto latest = std::make_shared<std::unique_ptr<survey>>();
  std::vector<pass> passes;
  passes.reserve(optimisations.size() + 1);
  for (const optimisation each : optimisations)
    passes.emplace_back([=](const tree &program) -> llvm::Expected<changes> {
      if (*latest == nullptr || !(*latest)->describes(program))
        if (llvm::Error error = survey::make(program, std::move(*latest)).moveInto(*latest))
          return error;
      changes wanted;
      each(**latest, wanted);
      return wanted;
    });
  passes.emplace_back([=](const tree &) -> llvm::Expected<changes> { return latest->reset(), changes{}; });
  return passes;
}

} // namespace

std::vector<pass> hoisting_passes() { return as_passes({hoist_allocations, hoist_pins, share_storage}); }

std::vector<pass> all_passes() {
  return as_passes({
      hoist_allocations,
      hoist_pins,
      upload_once,
      read_tables_in_place,
      remove_dead_commands,
      upload_once, // a dead command may have been all that changed a buffer
      remove_waits,
      sink_waits,
      remove_waits, // a wait that has left its loop may cover others, or be covered
      fuse::fuse_launches,
      remove_waits, // a buffer that is gone may have left the wait of its release
      share_storage,
      record_runs,
  });
}

} // namespace sheath::rewrite::optimise
