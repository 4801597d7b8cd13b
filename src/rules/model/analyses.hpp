// What several rules need to know of the host program and its kernels.
#pragma once

#include "host/flow.hpp"
#include "rules/subject.hpp"

namespace sheath::rules {

std::vector<examined_kernel> examine_kernels(const results &found, llvm::ArrayRef<frontend::source> sources);
kernel_facts facts_of(const subject &program, const verify::kernel_result &kernel);

/// The most bytes of local memory that a group of this launch has, as a number of the host's.
const host::term *local_bytes_of(const subject &program, const step &launch, const ir::kernel &kernel);

std::vector<report::related_place> find_blind_spots(const subject &program);

/// One with no steps says that there may be more.
std::vector<clash> find_clashes(const subject &program);

/// Adds the clashes whose later step is a command, or those whose later step is the host's.
void report_clashes(const subject &program, bool of_commands, llvm::function_ref<std::string(const clash &)> describe,
                    findings &out);

memory_budget find_allocations(const subject &program);

/// Adds each read of an allocation that may come before a write of the same bytes.
void follow_contents(const subject &program, findings &out);

/// Whether a step allocates memory through CUDA or SYCL.
bool is_allocation(const step &at);

/// The `kept_storage`, or array of them, that a step borrows from; otherwise null.
const clang::VarDecl *storage_of(const step &at);

/// For each slot of such storage, the bytes that it gets before `main`, or 0.
std::vector<std::uint64_t> reserved_bytes(const clang::VarDecl &storage);

/// Keeps what a data-flow analysis finds at each step. It visits a step first as the first round of a loop gets there.
class faults_by_step {
public:
  explicit faults_by_step(const subject &program) : program_(program) {}

  /// Has `analysis` run, with the flags that are worth keeping paths apart by.
  void follow(llvm::function_ref<void(llvm::ArrayRef<host::flag>)> analysis);

  /// `topic` tells the faults of one step apart.
  void note(const step &at, unsigned topic, bool is_sure);

  /// A fault is sure if it is on every path, or on all those of a first round that surely gets to the step.
  void for_each(llvm::function_ref<void(const step &at, unsigned topic, bool is_sure)> visit) const;

private:
  struct certainty {
    bool ever = false, lately = false;
  };

  const subject &program_;
  std::map<std::pair<unsigned, unsigned>, certainty> faults_;
};

/// The flags that are worth keeping paths apart by, for an analysis of what is done with a device.
std::vector<host::flag> device_flags(const subject &program);

} // namespace sheath::rules
