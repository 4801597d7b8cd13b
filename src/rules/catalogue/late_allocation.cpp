// Memory is allocated only before the first launch.
#include "ir/calls.hpp"
#include "rules/catalogue.hpp"
#include "rules/model/analyses.hpp"

#include <llvm/ADT/BitVector.h>

namespace sheath::rules {
namespace {

/// Each member says what may be so.
struct progress {
  bool has_launched = false;
  llvm::BitVector unfilled{}; ///< by storage: it has no memory yet
  llvm::BitVector overdue{};  ///< it had none at a launch
  llvm::BitVector lent{};     ///< by loan

  bool join(const progress &other) {
    const bool grows = (other.has_launched && !has_launched) || other.unfilled.test(unfilled) ||
                       other.overdue.test(overdue) || other.lent.test(lent);
    has_launched |= other.has_launched;
    unfilled |= other.unfilled;
    overdue |= other.overdue;
    lent |= other.lent;
    return grows;
  }
};

bool has_launch(const step &outer) {
  bool found = false;
  host::for_each_step(outer, [&](const step &each) { found |= each.kind == action::launch; });
  return found;
}

class late_finder {
public:
  late_finder(const subject &program, findings &out) : program_(program), out_(out) {
    for (const step *each : program.steps)
      if (const clang::VarDecl *storage = storage_of(*each)) {
        loans_.push_back(each);
        storages_.insert(storage);
      }
  }

  void run() {
    const progress start{false, llvm::BitVector(storages_.size(), true), llvm::BitVector(storages_.size()),
                         llvm::BitVector(loans_.size())};
    host::run_flow(program_.model, device_flags(program_), start,
                   [&](const step &at, progress &now) { pass(at, now); });
    for (const step *each : late_)
      out_.add(program_.model.has_main || is_in_step_function(*each), program_.place_of(*each),
               quoted_name(each->to.start.targets.front()) + (program_.model.has_main ? " is" : " may be") +
                   " allocated after a kernel has been launched; allocate it once, at initialisation");
  }

private:
  /// Without `main`: whether the exported function that allocates also launches.
  static bool is_in_step_function(const step &at) {
    const step *entry = nullptr;
    for (const step *outer = &at; outer != nullptr; outer = outer->parent)
      entry = outer->kind == action::call ? outer : entry;
    return entry != nullptr && has_launch(*entry);
  }

  /// The host's own heap counts only inside a loop that launches.
  static bool is_in_steady_state(const step &at) {
    const step *loop = host::loop_around(at);
    return loop != nullptr && loop->node != nullptr && (has_launch(*loop) || is_in_steady_state(*loop));
  }

  /// Whether storage can make a loan from memory that it has had since before the first launch.
  bool can_lend(const step &at, const clang::VarDecl &storage, const progress &now) const {
    const std::vector<std::uint64_t> slots = reserved_bytes(storage);
    const auto out_now =
        llvm::count_if(now.lent.set_bits(), [&](unsigned each) { return storage_of(*loans_[each]) == &storage; });
    const std::optional<std::int64_t> size = host::constant_of(at.to.size);
    if (static_cast<std::size_t>(out_now) >= slots.size())
      return false;
    if (size &&
        (slots.size() == 1 ? slots.front() >= static_cast<std::uint64_t>(*size) : llvm::is_contained(slots, *size)))
      return true;
    bool is_steady = at.to.size != nullptr && slots == std::vector<std::uint64_t>{0} &&
                     !now.overdue[llvm::find(storages_, &storage) - storages_.begin()];
    for (const step *other : loans_)
      is_steady &= storage_of(*other) != &storage || other->to.size == at.to.size;
    host::for_each_symbol(
        at.to.size, [&](const host::term &each) { is_steady &= each.loop == 0 && each.source == host::origin::input; });
    return is_steady;
  }

  void pass(const step &at, progress &now) {
    if (at.kind == action::launch) {
      now.has_launched = true;
      now.overdue |= now.unfilled;
    }
    for (const auto [index, loan] : llvm::enumerate(loans_))
      if (at.kind == action::release && at.to.start.only() != nullptr &&
          at.to.start.only()->base == loan->to.start.targets.front().base)
        now.lent.reset(index);
    if (at.kind != action::allocate)
      return;
    const clang::VarDecl *storage = storage_of(at);
    const bool is_heap = at.to.start.targets.front().base->kind == host::storage::heap;
    if (now.has_launched &&
        (storage != nullptr ? !can_lend(at, *storage, now) : is_allocation(at) || (is_heap && is_in_steady_state(at))))
      late_.insert(&at);
    if (storage != nullptr) {
      now.unfilled.reset(llvm::find(storages_, storage) - storages_.begin());
      now.lent.set(llvm::find(loans_, &at) - loans_.begin());
    }
  }

  const subject &program_;
  findings &out_;
  std::vector<const step *> loans_;
  llvm::SetVector<const clang::VarDecl *> storages_;
  llvm::SetVector<const step *> late_;
};

} // namespace

void check_late_allocation(const subject &program, findings &out) {
  late_finder(program, out).run();
  program.for_each_instruction(out, [&](const llvm::Instruction &instruction, const report::location &where) {
    const auto *variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    const llvm::StringRef name = ir::callee_name(instruction);
    if (name == "malloc" || name == "calloc" || name.starts_with("_Znw") || name.starts_with("_Zna") ||
        (variable != nullptr && !llvm::isa<llvm::Constant>(variable->getArraySize())))
      out.violated(where, "a kernel allocates memory here; allocate it at initialisation, and pass it in");
  });
  program.add_blind_spots(out);
}

} // namespace sheath::rules
