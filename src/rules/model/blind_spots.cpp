// Where the program may do something with a device that the model of its host code does not have.
#include "rules/model/analyses.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
namespace {

bool uses_device(const clang::FunctionDecl *callee) {
  const llvm::StringRef cuda = global_name(callee);
  return allocator_of(callee) != allocator::none ||
         llvm::any_of(std::array{"cudaMemcpy", "cudaMemset", "cudaFree", "cudaLaunchKernel", "cudaLaunchCooperative",
                                 "cudaGraphLaunch"},
                      [&](const char *start) { return cuda.starts_with(start); }) ||
         llvm::is_contained({"parallel_for", "single_task", "parallel_for_work_group", "submit", "memcpy", "copy",
                             "memset", "fill", "free"},
                            name_in("sycl", callee));
}

bool uses_device(const subject &program, const clang::FunctionDecl *callee) {
  return uses_device(callee) || (!name_in("sheath", callee).empty() &&
                                 code::reaches(program.code.routine_of(callee),
                                               [](const clang::Stmt &node) { return uses_device(callee_of(node)); }));
}

} // namespace

std::vector<report::related_place> find_blind_spots(const subject &program) {
  std::vector<report::related_place> spots;
  bool has_unknown_code = !program.model.unfollowed.empty();
  for (const step *each : program.steps) {
    has_unknown_code |= each->kind == action::unknown || each->to.start.unknown || each->from.start.unknown;
    if (each->kind == action::unknown && uses_device(program, each->callee))
      spots.push_back({program.place_of(*each), "this call is not modelled"});
    if (each->kind == action::launch && program.permissions.kernel_of(*each) == nullptr)
      spots.push_back({program.place_of(*each), "the kernel of this launch is not known"});
  }
  for (const site<clang::CallExpr> &call : program.code.all<clang::CallExpr>())
    if (program.model.unfollowed.contains(call.in->function) &&
        (llvm::isa<clang::CUDAKernelCallExpr>(call.node) || uses_device(program, call->getDirectCallee())))
      spots.push_back({call.where, "this is in a function that is recursive, has a backward goto, or is called through "
                                   "a pointer"});
  for (const step *each : program.steps) {
    const host::target *place = is_allocation(*each) ? &each->to.start.targets.front() : nullptr;
    if (place == nullptr || !place->base->exposed || !has_unknown_code)
      continue;
    const clang::Stmt *exit = place->base->exposed_at;
    const report::location where = exit == nullptr ? report::location{} : program.code.place_of(*exit);
    spots.push_back({program.code.is_own(where) ? where : program.place_of(*each),
                     "code or a pointer that is not followed can reach " + quoted_name(*place)});
  }
  const bool trusts_changes = llvm::any_of(program.accepted.deviations,
                                           [](const deviation &each) { return each.rule == "subset.hidden-code"; });
  for (const auto &[path, copy] : program.code.copies())
    if (!copy.changes.empty() && !trusts_changes)
      spots.push_back({{path, copy.changes.front()}, "the portable header has been changed"});
  return spots;
}

} // namespace sheath::rules
