// The rules. Each has a file of its name in catalogue/, and a page in docs/rules that gives its title and its basis.
#pragma once

#include "rules/subject.hpp"

namespace sheath::rules {

// RULE(id, function, languages)
#define SHEATH_RULES(RULE)                                                                                             \
  RULE("memory.late-allocation", late_allocation, hosted)                                                              \
  RULE("memory.unchecked-allocation", unchecked_allocation, hosted)                                                    \
  RULE("memory.budget", budget, hosted)                                                                                \
  RULE("memory.buffer", buffer, sycl)                                                                                  \
  RULE("memory.raw-pointer", raw_pointer, sycl)                                                                        \
  RULE("memory.bounds", bounds, all)                                                                                   \
  RULE("memory.copy-bounds", copy_bounds, hosted)                                                                      \
  RULE("memory.uninitialised", uninitialised, all)                                                                     \
  RULE("memory.lifetime", lifetime, hosted)                                                                            \
  RULE("memory.host-access", host_access, hosted)                                                                      \
  RULE("memory.stored-pointer", stored_pointer, all)                                                                   \
  RULE("concurrency.race", race, all)                                                                                  \
  RULE("concurrency.same-value-race", same_value_race, all)                                                            \
  RULE("concurrency.barrier", barrier, all)                                                                            \
  RULE("concurrency.mask", mask, all)                                                                                  \
  RULE("concurrency.sub-group-size", sub_group_size, sycl)                                                             \
  RULE("concurrency.wait", wait, hosted)                                                                               \
  RULE("concurrency.queue-order", queue_order, hosted)                                                                 \
  RULE("concurrency.atomic-order", atomic_order, all)                                                                  \
  RULE("concurrency.spin", spin, all)                                                                                  \
  RULE("concurrency.host-task", host_task, hosted)                                                                     \
  RULE("control.loop-bound", loop_bound, all)                                                                          \
  RULE("control.recursion", recursion, all)                                                                            \
  RULE("control.goto", goto, all)                                                                                      \
  RULE("control.indirect-call", indirect_call, all)                                                                    \
  RULE("control.assembly", assembly, all)                                                                              \
  RULE("control.exception", exception, hosted)                                                                         \
  RULE("errors.unhandled", unhandled, hosted)                                                                          \
  RULE("errors.geometry", geometry, hosted)                                                                            \
  RULE("errors.kernel-argument", kernel_argument, hosted)                                                              \
  RULE("errors.precondition", precondition, all)                                                                       \
  RULE("numbers.overflow", overflow, all)                                                                              \
  RULE("numbers.division", division, all)                                                                              \
  RULE("numbers.shift", shift, all)                                                                                    \
  RULE("numbers.float-atomic", float_atomic, all)                                                                      \
  RULE("numbers.fast-math", fast_math, all)                                                                            \
  RULE("subset.dpct", dpct, sycl)                                                                                      \
  RULE("subset.extension", extension, sycl)                                                                            \
  RULE("subset.queue-device", queue_device, sycl)                                                                      \
  RULE("subset.kernel-name", kernel_name, sycl)                                                                        \
  RULE("subset.hidden-code", hidden_code, all)

#define SHEATH_DECLARE_RULE(id, function, languages) void check_##function(const subject &program, findings &out);
SHEATH_RULES(SHEATH_DECLARE_RULE)
#undef SHEATH_DECLARE_RULE

/// The languages to which a rule applies. OpenCL C has no host code.
enum class scope { all, hosted, sycl };

struct rule {
  llvm::StringRef id;
  void (*check)(const subject &, findings &);
  scope applies;
};

llvm::ArrayRef<rule> catalogue();

/// Its id, group, title and basis.
rule_result describe(const rule &each);

/// Fails, and suggests the nearest id, if there is no such rule.
llvm::Expected<const rule *> rule_named(llvm::StringRef id, const report::location &where = {});

// These two read nothing but words, so they also serve for a file that lacks the headers which it needs.
void find_dpct(const own_file &file, findings &out);
void find_extensions(const own_file &file, findings &out);

/// Adds the operations in kernels that Clang folds away because their operands are constants, though they are undefined.
void add_folded_arithmetic(const subject &program, llvm::StringRef rule, findings &out);

} // namespace sheath::rules
