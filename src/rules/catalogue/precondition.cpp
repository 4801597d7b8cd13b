// What a proof takes for granted is established by the program, or checked by the launch.
#include "frontend/contract/marks.hpp"
#include "frontend/contract/specification.hpp"
#include "ir/builtins.hpp"
#include "rules/catalogue.hpp"
#include "verify/trace/names.hpp"

namespace sheath::rules {
namespace {

namespace contract = frontend::contract;

constexpr const char *unseen_launch =
    "cannot see every launch that must meet this precondition; name the files that launch the kernel";

void add_failed_contracts(llvm::ArrayRef<report::finding> all, bool is_of_kernel, findings &out) {
  for (const report::finding &found : all)
    if (found.level != report::severity::note &&
        (llvm::StringRef(found.rule).starts_with("verify.contract") || found.rule == "verify.permission" ||
         (!is_of_kernel && (found.rule == "verify.precondition" || found.rule == "verify.assumption"))))
      out.add(found.level != report::severity::undecided, found.where, found.message).related = found.related;
}

void check_clauses(const examined_kernel &each, findings &out) {
  const std::optional<contract::specification> file = contract::specification_of(*each.kernel->function->getParent());
  const ir::kernel *marked = file ? file->marked(*each.kernel) : nullptr;
  if (marked == nullptr)
    return;
  bool is_in_body = false;
  for (const llvm::Instruction &instruction : llvm::instructions(*marked->function)) {
    is_in_body |= contract::mark_of(instruction) == contract::mark::body;
    if (contract::mark_of(instruction) != contract::mark::clause)
      continue;
    const contract::clause &source = file->clauses[contract::index_of(llvm::cast<llvm::CallBase>(instruction))];
    if (source.is == contract::role::assumption)
      out.violated(source.where,
                   "the proofs rest on this assumption, which nothing checks; test it, or make it a precondition");
    else if (source.is == contract::role::precondition && !is_in_body &&
             (each.has_other_launches || each.conduct_of.empty()))
      out.undecided(source.where, unseen_launch);
  }
}

} // namespace

void check_precondition(const subject &program, findings &out) {
  program.add_proofs("verify.precondition", out);
  add_failed_contracts(program.proofs.findings, false, out);
  for (const examined_kernel &each : program.kernels) {
    out.about(each.kernel);
    add_failed_contracts(each.proofs->findings, true, out);
    check_clauses(each, out);
    for (const report::finding &found : each.proofs->findings)
      if (found.rule == "verify.assumption")
        out.violated(found.where, found.message);
    for (const llvm::Instruction &instruction : llvm::instructions(*each.kernel->function)) {
      const std::optional<ir::builtin> called = ir::builtin_of(instruction);
      if (called == ir::builtin::assumption)
        out.violated(verify::place_of(&instruction, *each.kernel),
                     "the proofs rest on this assumption, which nothing checks; test it, or make it a __requires");
      else if (called == ir::builtin::precondition && (!each.proofs->contract || each.has_other_launches))
        out.undecided(verify::place_of(&instruction, *each.kernel), unseen_launch);
    }
  }
}

} // namespace sheath::rules
