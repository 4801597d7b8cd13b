// Memory that repeated code allocates and frees is borrowed from storage that lasts as long as the program.
#include "rewrite/optimise/expressions.hpp"
#include "rewrite/optimise/lifetimes.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/optimise/statements.hpp"

namespace sheath::rewrite::optimise {
namespace {

/// A call that allocates, and the one that takes its place, with the storage as its third argument.
struct allocator {
  llvm::StringLiteral name, borrower, kind;
  bool uses_default_queue;
};

constexpr allocator allocators[] = {
    {"allocate_device", "borrow_device", "device", true}, {"malloc_device", "borrow_device", "device", true},
    {"allocate_host", "borrow_host", "host", true},       {"malloc_host", "borrow_host", "host", true},
    {"allocate_shared", "borrow_shared", "shared", true}, {"malloc_shared", "borrow_shared", "shared", true},
    {"device_buffer", "device_loan", "device", false},    {"host_buffer", "host_loan", "host", false},
    {"shared_buffer", "shared_loan", "shared", false},
};

const allocator *allocator_of(const step &at) {
  const allocator *found =
      llvm::find_if(allocators, [&](const allocator &each) { return each.name == portable_callee(at); });
  return at.kind == action::allocate && found != std::end(allocators) ? found : nullptr;
}

bool is_free(const step &at) {
  return at.kind == action::release && (portable_callee(at) == "release" || portable_callee(at) == "free" ||
                                        portable_callee(at) == "hand_back" || name_in("sycl", at.callee) == "free");
}

/// The text of the name in a call, with its qualifier and without its template arguments.
std::optional<span> callee_name(const site &at) {
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(at.call().getCallee()->IgnoreImpCasts());
  return name == nullptr ? std::nullopt : span_of({name->getBeginLoc(), name->getLocation()}, at.context());
}

bool can_hand_back(const site &release) {
  const bool names_queue = release.call().getNumArgs() == 1 ||
                           name_in("sycl", bare(release.call().getArg(1))->getType()->getAsCXXRecordDecl()) == "queue";
  return names_queue && callee_name(release) && !release.first().to.start.unknown;
}

/// The frees of all that a site allocates, if each can become a `hand_back` and the memory is never needed for long.
std::optional<std::vector<const site *>> frees_of(const survey &program, const site &allocation,
                                                  llvm::ArrayRef<site> frees) {
  std::vector<const site *> found;
  for (const step *made : allocation.steps) {
    const auto life = lifetime_of(program, *made);
    if (!life || life->memory->exposed || life->memory->many)
      return std::nullopt;
    for (const step *release : life->releases) {
      const site *owner =
          llvm::find_if(frees, [&](const site &each) { return llvm::is_contained(each.steps, release); });
      if (owner == frees.end() || !can_hand_back(*owner))
        return std::nullopt;
      found.push_back(owner);
    }
  }
  return found;
}

/// The declaration of the storage: one slot for each buffer that the site can have out at once.
std::string declaration_for(const survey &program, const site &allocation, const std::string &name) {
  const allocator &how = *allocator_of(allocation.first());
  std::vector<std::optional<std::int64_t>> sizes;
  for (const std::vector<lifetime> &slot : slots_for(program, allocation.steps)) {
    const auto size = host::constant_of(slot.front().allocation->to.size);
    const bool is_fixed =
        llvm::all_of(slot, [&](const lifetime &each) { return host::constant_of(each.allocation->to.size) == size; });
    sizes.push_back(is_fixed && how.uses_default_queue && size > 0 ? size : std::nullopt);
  }
  std::vector<std::string> slots;
  slots.reserve(sizes.size());
  for (const auto size : sizes)
    slots.push_back(size ? llvm::formatv("{{sycl::usm::alloc::{0}, {1}}", how.kind, *size).str() : "{}");
  const std::string head =
      (program.is_source(allocation.where.file) ? "static" : "inline") + (" sheath::kept_storage " + name);
  if (slots.size() == 1)
    return head + (sizes.front() ? slots.front() : "") + ";\n";
  return head + "[] = {" + llvm::join(slots, ", ") + "};\n";
}

bool borrow(survey &program, const site &allocation, changes &wanted) {
  const auto name = callee_name(allocation);
  const auto second = span_of(allocation.call().getArg(1)->getSourceRange(), allocation.context());
  const auto place = place_above(program, *allocation.function);
  if (!name || !second || !place || place->file != allocation.where.file || second->end >= allocation.where.end)
    return false;
  const std::string storage = program.fresh_name(name_at(allocation.first().to) + "_storage");
  const std::string declaration = declaration_for(program, allocation, storage);
  const std::string reason =
      "this allocation is hoisted: " + storage + " keeps the memory from one use to the next, and " +
      (llvm::StringRef(declaration).contains("usm::alloc") ? "gets it before main" : "gets it at the first");
  program.change(wanted, "hoist", {*name, {("sheath::" + allocator_of(allocation.first())->borrower).str()}, reason});
  wanted.edits.push_back({second->back(), {", " + storage}, reason});
  wanted.edits.push_back({*place, {declaration}, reason});
  return true;
}

/// Whether the statement just before a free is another of `frees`, which has done the waiting.
bool follows_free(const survey &program, const site &release, const llvm::SetVector<const site *> &frees) {
  const auto own = sole_statement(program, release);
  return own && own->block != nullptr && llvm::any_of(frees, [&](const site *each) {
           const auto other = sole_statement(program, *each);
           return other && other->block == own->block && other->position() + 1 == own->position() &&
                  each->first().blocking;
         });
}

} // namespace

void hoist_allocations(survey &program, changes &wanted) {
  const std::vector<site> frees = program.sites(is_free);
  llvm::SetVector<const site *> changed_frees;
  std::set<span> places;
  for (const site &allocation : program.sites([](const step &each) { return allocator_of(each) != nullptr; })) {
    if (!repeats(allocation) || !frees_of(program, allocation, frees))
      continue;
    program.kernels(); // one may give the memory's address away
    if (const auto own = frees_of(program, allocation, frees); own && borrow(program, allocation, wanted)) {
      changed_frees.insert_range(*own);
      places.insert(*place_above(program, *allocation.function));
    }
  }
  for (const span &place : places)
    wanted.edits.push_back({place, {"\n"}, "storage for hoisted allocations"});
  for (const site *release : changed_frees) {
    if (portable_callee(release->first()) == "hand_back")
      continue;
    wanted.edits.push_back({*callee_name(*release), {"sheath::hand_back"}, "the memory goes back to its storage"});
    if (release->first().blocking && !follows_free(program, *release, changed_frees))
      wanted.edits.push_back(precede(program, *release, "sheath::wait_all()", "the wait that freeing memory implied"));
  }
}

} // namespace sheath::rewrite::optimise
