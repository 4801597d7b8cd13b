// The memory that the program gets from CUDA or SYCL, and how much of it there can be.
#include "rules/model/analyses.hpp"
#include "rules/syntax/library.hpp"
#include "verify/host_claims.hpp"

namespace sheath::rules {
namespace {

using bytes = std::optional<std::uint64_t>;

bytes most_of(const subject &program, const host::term *number, const step &at) {
  if (const auto known = host::constant_of(number))
    return std::max<std::int64_t>(*known, 0);
  verify::host_claims claims({number}, program.ways.to(at).conditions, at);
  return claims.upper_bound(claims[0]);
}

/// The most rounds of a loop that is counted by a variable in the conditions of a step inside it.
bytes rounds_of(const subject &program, const step &loop, const step &inside) {
  const host::way way = program.ways.to(inside);
  bytes fewest;
  for (const host::term *condition : way.conditions)
    host::for_each_symbol(condition, [&](const host::term &counter) {
      if (counter.loop != loop.label || counter.source != host::origin::counter)
        return;
      verify::host_claims claims({&counter}, way.conditions, inside);
      if (const verify::interval values = claims.range(claims[0]); values.high - values.low < 1 << 24)
        fewest = std::min<std::uint64_t>(fewest.value_or(UINT64_MAX),
                                         std::max<verify::wide>(values.high - values.low + 1, 0));
    });
  return fewest;
}

bool is_in_first_arm(const step &inner, const step &branch) {
  return branch.otherwise.empty() || inner.index < branch.otherwise.front().index;
}

/// Whether `later` runs in each round of `loop` in which `at` does.
bool follows_in_each_round(const step &later, const step &at, const step &loop) {
  for (const step *outer = later.parent; outer != &loop; outer = outer->parent) {
    const bool is_shared = host::is_within(at, *outer) && is_in_first_arm(at, *outer) == is_in_first_arm(later, *outer);
    if (outer->kind != action::call && !outer->checks_error && !is_shared)
      return false;
  }
  std::set<unsigned> jumps;
  bool is_skipped = false;
  host::for_each_step(loop, [&](const step &each) {
    if (each.kind == action::jump && at.index < each.index && each.index < later.index)
      jumps.insert(each.label);
    is_skipped |= each.kind == action::landing && each.index > later.index && jumps.contains(each.label);
  });
  return !is_skipped;
}

/// Whether `at` is behind a flag that is then turned off, and that nothing in `loop` turns on again.
bool runs_once(const step &at, const step &loop) {
  for (const step *guard = at.parent; guard != &loop; guard = guard->parent) {
    if (guard->kind != action::branch || guard->from.start.only() == nullptr)
      continue;
    const bool runs_if_zero = guard->negated == is_in_first_arm(at, *guard);
    bool is_turned_off = false, may_be_turned_on = false;
    host::for_each_step(loop, [&](const step &each) {
      if (!host::may_overlap(each.to, guard->from))
        return;
      const std::optional<std::int64_t> value = host::constant_of(each.value);
      const bool turns_off = value && (*value != 0) == runs_if_zero && each.to.start == guard->from.start;
      is_turned_off |= turns_off && follows_in_each_round(each, at, loop);
      may_be_turned_on |= !turns_off;
    });
    if (is_turned_off && !may_be_turned_on)
      return true;
  }
  return false;
}

/// How many instances of an allocation can be alive at once: one for each round of the loops that do not free it.
bytes instances_of(const subject &program, const step &at) {
  const host::object &made = *at.to.start.targets.front().base;
  std::uint64_t count = 1;
  for (const step *loop = host::loop_around(at); loop != nullptr; loop = host::loop_around(*loop)) {
    bool is_freed = false;
    host::for_each_step(*loop, [&](const step &each) {
      is_freed |= each.kind == action::release && each.to.start.only() != nullptr &&
                  each.to.start.only()->base == &made && follows_in_each_round(each, at, *loop);
    });
    // A `caller` loop without `main` may run an initialisation only once.
    if (is_freed || loop->node == nullptr)
      break;
    const bytes rounds = runs_once(at, *loop) ? 1 : rounds_of(program, *loop, at);
    if (!rounds)
      return std::nullopt;
    count = llvm::SaturatingMultiply(count, *rounds);
  }
  return count;
}

llvm::StringRef kind_of(host::space where) {
  return where == host::space::device ? "device" : where == host::space::pinned ? "host" : "shared";
}

} // namespace

bool is_allocation(const step &at) {
  return at.kind == action::allocate && at.to.start.targets.front().base->kind == host::storage::allocation;
}

const clang::VarDecl *storage_of(const step &at) {
  const auto *call = llvm::dyn_cast_if_present<clang::CallExpr>(at.node);
  if (!is_allocation(at) || call == nullptr)
    return nullptr;
  for (const clang::Expr *each : call->arguments())
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(each->IgnoreParenImpCasts()))
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
          variable != nullptr && variable->isFileVarDecl() && class_in("sheath", variable->getType()) == "kept_storage")
        return variable;
  return nullptr;
}

std::vector<std::uint64_t> reserved_bytes(const clang::VarDecl &storage) {
  const clang::Expr *whole = storage.getAnyInitializer();
  std::vector<const clang::Expr *> slots{whole};
  if (const auto *list = llvm::dyn_cast_if_present<clang::InitListExpr>(whole ? whole->IgnoreImplicit() : nullptr))
    slots.assign(list->inits().begin(), list->inits().end());
  std::vector<std::uint64_t> sizes;
  for (const clang::Expr *each : slots) {
    const auto *made = llvm::dyn_cast_if_present<clang::CXXConstructExpr>(each ? each->IgnoreImplicit() : nullptr);
    const auto size = made != nullptr && made->getNumArgs() == 2
                          ? made->getArg(1)->getIntegerConstantExpr(storage.getASTContext())
                          : std::nullopt;
    sizes.push_back(size ? size->getLimitedValue() : 0);
  }
  return sizes;
}

memory_budget find_allocations(const subject &program) {
  memory_budget budget{.total = 0, .limit = program.accepted.memory_budget};
  std::map<const clang::VarDecl *, std::size_t> storages;
  for (const step *each : llvm::make_filter_range(program.steps, [](const step *at) { return is_allocation(*at); })) {
    const host::target &place = each->to.start.targets.front();
    const bytes size = most_of(program, each->to.size, *each), count = instances_of(program, *each);
    allocation made{llvm::StringRef(quoted_name(place)).trim('\'').str(), kind_of(place.base->where),
                    size && count ? bytes(llvm::SaturatingMultiply(*size, *count)) : std::nullopt,
                    program.place_of(*each)};
    const clang::VarDecl *storage = storage_of(*each);
    if (storage == nullptr) {
      budget.allocations.push_back(std::move(made));
      continue;
    }
    // Each slot of the storage grows to the largest loan that it makes.
    std::uint64_t reserved = 0, largest = 0;
    const std::vector<std::uint64_t> slots = reserved_bytes(*storage);
    for (const std::uint64_t slot : slots) {
      reserved += slot;
      largest = std::max(largest, slot);
    }
    const bool fits = made.bytes && *made.bytes <= largest && !llvm::is_contained(slots, 0);
    if (made.bytes)
      made.bytes =
          fits ? reserved : llvm::SaturatingMultiply<std::uint64_t>(std::max(*made.bytes, largest), slots.size());
    const auto [known, is_new] = storages.try_emplace(storage, budget.allocations.size());
    if (is_new) {
      made.name = storage->getNameAsString();
      budget.allocations.push_back(std::move(made));
    } else if (bytes &old = budget.allocations[known->second].bytes) {
      old = made.bytes ? std::max(old, made.bytes) : std::nullopt;
    }
  }
  for (const allocation &each : budget.allocations)
    budget.total = budget.total && each.bytes ? bytes(llvm::SaturatingAdd(*budget.total, *each.bytes)) : std::nullopt;
  return budget;
}

} // namespace sheath::rules
