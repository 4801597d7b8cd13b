// What the rules look at, and where they put what they find.
#pragma once

#include "host/conditions.hpp"
#include "rules/check.hpp"
#include "rules/syntax/code.hpp"
#include "verify/conduct.hpp"
#include "verify/guards/summary.hpp"
#include "verify/host_permissions.hpp"

namespace sheath::rules {

using host::action;
using host::step;

/// A kernel of one file, with all that has been proved of it.
struct examined_kernel {
  const ir::kernel *kernel = nullptr;
  const verify::kernel_result *proofs = nullptr;
  std::vector<verify::conduct> conducts{};          ///< one for each launch that differs
  std::map<const step *, std::size_t> conduct_of{}; ///< by launch
  bool has_other_launches = false;                  ///< that the model does not have
  std::optional<verify::guard_summary> guards{};    ///< if it is built with them
};

/// Two steps that may use the same bytes at the same time, one of them writing.
struct clash {
  const step *command = nullptr, *later = nullptr;
  std::string memory{};
  bool is_sure = false;
};

class findings {
public:
  struct entry {
    report::finding found{};
    std::string kernel{}; ///< that it is about, where the rule says
  };

  /// What is added next is about this kernel, or with null, about none in particular.
  void about(const ir::kernel *kernel) { kernel_ = kernel == nullptr ? "" : kernel->name; }

  report::finding &add(report::finding found);
  report::finding &add(bool is_sure, report::location where, const llvm::Twine &message);
  report::finding &violated(report::location where, const llvm::Twine &message) {
    return add(true, std::move(where), message);
  }
  report::finding &undecided(report::location where, const llvm::Twine &message) {
    return add(false, std::move(where), message);
  }

  std::vector<entry> all;

private:
  std::string kernel_;
};

struct subject {
  llvm::ArrayRef<frontend::source> sources;
  const rules::code &code;
  const host::program &model;
  const host::conditions ways{model};
  const verify::host_permissions &permissions;
  const verify::results &proofs;
  const policy &accepted;
  std::vector<const step *> steps{}; ///< by index
  std::vector<examined_kernel> kernels{};
  std::vector<report::finding> unusable_captures{}; ///< for which a file's kernels could not be compiled
  std::vector<report::related_place> blind_spots{}; ///< where the model may miss what is done with a device
  std::vector<clash> clashes{};
  memory_budget memory{};

  /// In the user's own code: for a step inside a header, that of the call.
  [[nodiscard]] report::location place_of(const step &at) const;

  /// Whether a step or a routine is in a SYCL file.
  static bool is_sycl(const step &at);
  static bool is_sycl(const routine &in);

  /// Adds the verifier's findings under `rule`, and what it does not model.
  void add_proofs(llvm::StringRef rule, findings &out) const;

  /// Adds that a rule about the host program is undecided, if the model has blind spots.
  void add_blind_spots(findings &out) const;

  /// Calls `visit` on each instruction of each kernel, with its place, while `out` is about that kernel.
  void for_each_instruction(findings &out,
                            llvm::function_ref<void(const llvm::Instruction &, const report::location &)> visit) const;
};

/// What the user calls the memory at a place, in quotes: for a `USMBuffer`, the variable.
std::string quoted_name(const host::target &place);

} // namespace sheath::rules
