#include "rewrite/optimise/allocating.hpp"

#include "host/flow.hpp"
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/portable_header.hpp"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::optimise {
namespace {

/// Parts of SYCL that allocate with each command, or where the model has no step.
const llvm::StringSet<> allocating_words{
    "accessor",         "host_accessor",     "get_access",        "get_host_access",         "host_task", "reduction",
    "enable_profiling", "get_kernel_bundle", "specialization_id", "khr_get_default_context", "pipe"};

/// The functions of the portable header that have steps, and are known not to allocate.
const llvm::StringSet<> harmless_helpers{"copy_async", "wait_all",        "free",           "release",
                                         "hand_back",  "unpin",           "record",         "reached",
                                         "follow",     "marker_progress", "stream_progress"};

bool is_of_runtime(const clang::NamedDecl *declared) {
  return declared != nullptr && llvm::is_contained({"sycl", "sheath"}, host::library_of(*declared));
}

bool is_library(const clang::FunctionDecl &function) {
  return function.getBuiltinID() != 0 || function.isImplicit() ||
         !is_users(function.getLocation(), function.getASTContext());
}

/// Whether a function uses the runtime itself, or calls what could without being in the model's list.
bool may_reach_runtime(const clang::FunctionDecl &function) {
  const auto is_suspect = [](const clang::Stmt &each) {
    const auto *value = llvm::dyn_cast<clang::Expr>(&each);
    if (value != nullptr && !value->getType().isNull() && is_of_runtime(value->getType()->getAsTagDecl()))
      return true;
    const auto *call = llvm::dyn_cast<clang::CallExpr>(&each);
    const clang::FunctionDecl *callee = call != nullptr ? call->getDirectCallee() : nullptr;
    return call != nullptr &&
           (callee == nullptr || is_of_runtime(callee) || !(is_library(*callee) || callee->hasBody()));
  };
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function);
  return contains(function.getBody(), is_suspect) ||
         (constructor != nullptr && llvm::any_of(constructor->inits(), [&](const clang::CXXCtorInitializer *each) {
            return contains(each->getInit(), is_suspect);
          }));
}

bool is_unfollowed_call(const survey &program, const step &at) {
  return at.callee != nullptr && program.model().unfollowed.contains(at.callee->getDefinition());
}

/// The sizes of the slots of the storage that a loan names. None unless all are filled before `main`.
std::vector<std::int64_t> slots_of(const clang::VarDecl *storage) {
  if (storage == nullptr || !storage->isFileVarDecl() || storage->getInit() == nullptr)
    return {};
  const clang::Expr *whole = storage->getInit()->IgnoreImplicit();
  const auto *list = llvm::dyn_cast<clang::InitListExpr>(whole);
  if (list != nullptr && list->hasArrayFiller())
    return {};
  std::vector<std::int64_t> sizes;
  for (unsigned index = 0; index < (list != nullptr ? list->getNumInits() : 1); ++index) {
    const auto *made =
        llvm::dyn_cast<clang::CXXConstructExpr>((list != nullptr ? list->getInit(index) : whole)->IgnoreImplicit());
    const auto size = made != nullptr && made->getNumArgs() == 2
                          ? made->getArg(1)->getIntegerConstantExpr(storage->getASTContext())
                          : std::nullopt;
    if (!size)
      return {};
    sizes.push_back(size->getExtValue());
  }
  return sizes;
}

const clang::VarDecl *lender_of(const step &at) {
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(at.node);
  const bool is_loan = at.kind == action::allocate && call != nullptr && portable_callee(at).starts_with("borrow_");
  return is_loan ? variable_of(call->getArg(2)) : nullptr;
}

/// The loans that may be out.
struct open_loans {
  std::set<const step *> each;

  bool join(const open_loans &other) { return llvm::set_union(each, other.each); }

  /// A single slot serves any size that fits. Of several, only one of the very size is certain to be chosen.
  bool can_serve(const step &loan) const {
    const std::vector<std::int64_t> slots = slots_of(lender_of(loan));
    const auto size = host::constant_of(loan.to.size);
    const auto rivals = llvm::count_if(each, [&](const step *other) {
      return lender_of(*other)->getName() == lender_of(loan)->getName() &&
             (slots.size() == 1 || host::constant_of(other->to.size) == size);
    });
    if (size <= 0 || each.contains(&loan))
      return false;
    return slots.size() == 1 ? rivals == 0 && *size <= slots.front() : rivals < llvm::count(slots, *size);
  }
};

/// The names of the storage of which some loan may have to allocate. After that its slots have other sizes.
llvm::StringSet<> unreliable_lenders(const survey &program) {
  llvm::StringSet<> found;
  host::run_flow(program.model(), {}, open_loans{}, [&](const step &at, open_loans &open) {
    if (const clang::VarDecl *lender = lender_of(at)) {
      if (!open.can_serve(at))
        found.insert(lender->getName());
      open.each.insert(&at);
    } else if (const host::target *place = at.to.start.only(); portable_callee(at) == "hand_back" && place != nullptr) {
      std::erase_if(open.each, [&](const step *loan) { return loan->to.start.only()->base == place->base; });
    }
  });
  return found;
}

bool may_allocate(const survey &program, const step &at, const llvm::StringSet<> &unreliable) {
  if (at.kind == action::unknown)
    return !is_unfollowed_call(program, at) &&
           !(at.callee != nullptr && (at.callee->isExternC() || at.callee->isNoReturn()));
  if (const clang::VarDecl *lender = lender_of(at))
    return unreliable.contains(lender->getName());
  if (at.kind == action::allocate)
    return at.to.start.targets.front().base->kind == host::storage::allocation;
  if (at.kind == action::library)
    return is_of_runtime(at.callee);
  const bool is_opaque_helper = at.kind > action::write && !portable_callee(at).empty();
  return at.kind == action::pin || at.kind == action::reset ||
         (is_opaque_helper && !harmless_helpers.contains(portable_callee(at)));
}

bool makes_default_queue(const step &at) {
  const llvm::StringRef name = portable_callee(at);
  if (at.kind == action::allocate)
    return name.starts_with("allocate_") || name.starts_with("malloc_") || name.starts_with("borrow_");
  const host::target *queue = at.queue.only();
  return name == "pin" || name == "wait_all" || name == "create_stream" ||
         ((host::is_command(at) || at.kind == action::wait) && queue != nullptr &&
          queue->base->name == "the default queue");
}

} // namespace

std::optional<report::location> untimed_allocation(const survey &program) {
  for (const auto &[path, each] : program.files().files)
    if (llvm::sys::path::filename(path) != portable_header_name)
      for (const token &word : program.tokens(path))
        if (word.is_word && allocating_words.contains(word.text))
          return program.files().locate({path, word.begin, word.end()});
  std::set<report::location> suspects;
  for (const clang::FunctionDecl *each : program.model().unfollowed)
    if (may_reach_runtime(*each)) {
      const auto where = spelling_of(each->getLocation(), each->getASTContext());
      const bool is_known = where && program.files().files.contains(where->file);
      suspects.insert(is_known ? program.files().locate(*where) : report::location{});
    }
  if (!suspects.empty())
    return *suspects.rbegin();
  // Another file of the program could start threads, or have destructors.
  for (const step *each : program.steps())
    if (each->kind == action::unknown && !is_unfollowed_call(program, *each) &&
        (each->callee == nullptr || !is_library(*each->callee)))
      return host::location_of(*each);
  return std::nullopt;
}

const step *last_allocation(const survey &program) {
  const llvm::StringSet<> unreliable = unreliable_lenders(program);
  for (const step *each : llvm::reverse(program.steps()))
    if (may_allocate(program, *each, unreliable))
      return each;
  return nullptr;
}

bool has_default_queue(const survey &program, unsigned limit, const step &user) {
  struct certainty {
    bool holds = false;
    bool join(const certainty &other) { return std::exchange(holds, holds && other.holds) && !other.holds; }
  };
  const auto is_filled_before_main = [](const step *each) { return !slots_of(lender_of(*each)).empty(); };
  if (program.count_of("all_queues") == 0 || llvm::any_of(program.steps(), is_filled_before_main))
    return true;
  bool exists = true;
  host::run_flow(program.model(), {}, certainty{}, [&](const step &at, certainty &made) {
    made.holds |= at.index < limit && makes_default_queue(at);
    exists &= &at != &user || made.holds;
  });
  return exists;
}

} // namespace sheath::rewrite::optimise
