#include "host/clashes.hpp"

#include "host/launch_syntax.hpp"
#include "host/ties.hpp"

#include <set>

namespace sheath::host {
namespace {

/// Of pairs of a step and a running command.
constexpr std::size_t most_comparisons = 5'000'000;

struct flight {
  handles followers{}; ///< to wait for any of these is to wait for the command
  bool is_sure = true; ///< it is running on every path, whatever the handles that the model has lost may be
};

struct backlog {
  std::map<unsigned, flight> running{}; ///< by step

  bool join(const backlog &other) {
    bool changed = false;
    for (auto &[index, own] : running)
      if (const auto theirs = other.running.find(index); theirs == other.running.end() || !theirs->second.is_sure)
        changed |= std::exchange(own.is_sure, false);
    for (const auto &[index, theirs] : other.running) {
      const auto [known, is_new] = running.try_emplace(index, flight{theirs.followers, false});
      changed |= (known->second.followers &= theirs.followers) || is_new;
    }
    return changed;
  }
};

/// Whether two effects that may conflict are sure to. A kernel may use any part of its buffer, so only where it starts
/// is known.
bool surely_meet(const region &one, const region &other) {
  const target *first = one.start.only(), *second = other.start.only();
  if (first == nullptr || second == nullptr || first->base != second->base)
    return false;
  const auto is_whole = [](const region &bytes, const region &rival) {
    return is_whole_object(bytes) || (bytes.size == nullptr && constant_of(bytes.start.only()->offset) == 0 &&
                                      rival.written_as == nullptr && rival.size != nullptr);
  };
  return (first->offset != nullptr && first->offset == second->offset) || is_whole(one, other) ||
         is_whole(other, one) ||
         (constant_of(first->offset) && constant_of(second->offset) && constant_of(one.size) &&
          constant_of(other.size));
}

class clash_finder {
public:
  clash_finder(const program &model, const kernel_permissions &kernels, llvm::function_ref<void(const clash &)> visit)
      : model_(model), ties_(find_ties(model)), visit_(visit) {
    for_each_step(model.steps, [&](const step &each) { steps_.push_back(&each); });
    std::set<const object *> queues;
    for (const step *each : steps_) {
      effects_.push_back(each->kind == action::allocate || each->kind == action::reset
                             ? std::vector<effect>()
                             : effects_of(model, *each, kernels));
      if (is_command(*each))
        queues.insert(each->queue.only() != nullptr && each->queue.only()->base->in_order ? each->queue.only()->base
                                                                                          : nullptr);
      if (each->kind == action::loop && !each->body.empty())
        renewed_by_loop_[each->label] = ties_[each->index].renewed;
    }
    has_one_queue_ = queues.size() == 1 && *queues.begin() != nullptr;
  }

  bool find(llvm::ArrayRef<flag> flags) {
    run_flow(model_, flags, backlog{}, [&](const step &at, backlog &now) {
      comparisons_ += now.running.size();
      if (comparisons_ > most_comparisons)
        now = {};
      else
        pass(at, now);
    });
    return comparisons_ <= most_comparisons;
  }

private:
  /// The next borrower of device memory is queued behind what uses it now.
  bool is_harmless_release(const step &at) const {
    return has_one_queue_ && name_in("sheath", at.callee) == "hand_back" && at.to.start.only() != nullptr &&
           at.to.start.only()->base->where == space::device;
  }

  void compare(const step &at, unsigned command, bool is_sure) {
    for (const effect &own : effects_[at.index]) {
      for (const effect &other : effects_[command]) {
        const bool is_staged = ties_[command].lingers && ties_[command].blocks &&
                               other.bytes.start.targets == steps_[command]->from.start.targets;
        if (is_staged || !conflict(own, other) || is_harmless_release(at))
          continue;
        const bool meets = surely_meet(own.bytes, other.bytes);
        visit_({*steps_[command], at, other.bytes, own.bytes, is_sure && meets});
        if (meets)
          return;
      }
    }
  }

  /// A queue that a loop declares is another one in each round.
  void forget_queues_of_earlier_round(const step &at, unsigned command, flight &running) {
    for (const step *loop = loop_around(at); loop != nullptr && command >= at.index; loop = loop_around(*loop))
      if (const handles &renewed = renewed_by_loop_[loop->label]; running.followers.intersectWithComplement(renewed))
        running.is_sure = false;
  }

  void pass(const step &at, backlog &now) {
    const ties &own = ties_[at.index];
    for (auto each = now.running.begin(); each != now.running.end();) {
      flight &running = each->second;
      if (!own.awaited.empty())
        forget_queues_of_earlier_round(at, each->first, running);
      const bool follows = running.followers.intersects(own.awaited);
      if (!follows)
        compare(at, each->first, running.is_sure && !own.is_vague);
      running.is_sure &= follows || !own.is_vague;
      running.followers.intersectWithComplement(own.renewed);
      if (follows)
        running.followers |= own.joined;
      each = follows && own.blocks ? now.running.erase(each) : std::next(each);
    }
    if (is_command(at) && (!own.blocks || own.lingers)) {
      const auto [known, is_new] = now.running.try_emplace(at.index, flight{own.joined});
      known->second.followers &= own.joined;
      known->second.is_sure = !own.is_vague;
    }
  }

  const program &model_;
  const std::vector<ties> ties_;
  llvm::function_ref<void(const clash &)> visit_;
  std::vector<const step *> steps_;
  std::vector<std::vector<effect>> effects_;
  std::map<unsigned, handles> renewed_by_loop_;
  bool has_one_queue_ = false;
  std::size_t comparisons_ = 0;
};

} // namespace

bool for_each_clash(const program &model, const kernel_permissions &kernels, llvm::ArrayRef<flag> flags,
                    llvm::function_ref<void(const clash &)> visit) {
  return clash_finder(model, kernels, visit).find(flags);
}

llvm::DenseSet<const clang::Stmt *> find_overtaken_commands(const program &model) {
  llvm::DenseSet<const clang::Stmt *> downloads, overtaken;
  const auto is_ordinary = [](const target &each) {
    return each.base->where == space::host && each.base->kind != storage::allocation;
  };
  for_each_step(model.steps, [&](const step &each) {
    if (is_command(each) && !each.blocking &&
        (each.to.start.unknown || llvm::any_of(each.to.start.targets, is_ordinary)))
      downloads.insert(each.node);
  });
  const auto note = [&](const clash &each) {
    const bool is_at_fixed_place = llvm::any_of(
        each.used.start.targets, [](const target &place) { return constant_of(place.offset).has_value(); });
    if ((each.later.kind == action::read || each.later.kind == action::write) && is_at_fixed_place &&
        downloads.contains(each.command.node) && may_overlap(each.used, each.command.to))
      overtaken.insert(each.command.node);
  };
  return downloads.empty() || for_each_clash(model, {}, {}, note) ? overtaken : downloads;
}

} // namespace sheath::host
