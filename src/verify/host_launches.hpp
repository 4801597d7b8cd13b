// What a program's host code tells of the launches of its kernels.
#pragma once

#include "frontend/source.hpp"
#include "verify/launch.hpp"

namespace sheath::host {
struct object;
struct program;
struct step;
struct term;
} // namespace sheath::host

namespace sheath::verify {

/// The facts of one launch of `kernel`.
launch facts_of(const host::step &at, const ir::kernel &kernel);

/// Facts that assume nothing, not even that sizes do not overflow, and that can be related to another launch's.
struct certain_facts {
  launch facts{};
  std::vector<const host::term *> unknowns{}; ///< what each of `facts.unknowns` stands for; null if it is not known
  std::vector<const host::object *> objects{};
};
certain_facts certain_facts_of(const host::step &at, const ir::kernel &kernel);

/// The same with the assumptions of `facts_of`, and with an object for each thing that a caller passes.
certain_facts related_facts_of(const host::step &at, const ir::kernel &kernel);

/// Whether all of the program is unknown code.
bool is_given_up(const host::program &model);

/// Parsing for the host is skipped for files that hold nothing but kernels.
bool may_have_host_code(llvm::ArrayRef<frontend::source> sources, const frontend::overlay &in_memory);

/// Whether a kernel has a `__requires`.
bool has_precondition(const ir::kernel &kernel);

/// Stands for the launches that host code makes with values that are not known. A fault in it is undecided.
launch unseen_launch(const ir::kernel &kernel);

/// The different launches of `kernel`, and an `unseen_launch` if the model may not have them all.
std::vector<launch> launches_of(const host::program &model, const ir::kernel &kernel);

/// Those of each of `kernels`, in the program that `sources` make up. It fails if their host code does not compile.
llvm::Expected<std::vector<std::vector<launch>>> launches_of(llvm::ArrayRef<const ir::kernel *> kernels,
                                                             llvm::ArrayRef<frontend::source> sources,
                                                             const frontend::overlay &in_memory);

} // namespace sheath::verify
