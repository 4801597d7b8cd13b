// Follows the commands that may still be running, and finds the steps that use their memory meanwhile.
#include "rules/model/analyses.hpp"
#include "rules/model/queues.hpp"
#include "rules/syntax/library.hpp"

namespace sheath::rules {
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
bool surely_meet(const host::region &one, const host::region &other) {
  const host::target *first = one.start.only(), *second = other.start.only();
  if (first == nullptr || second == nullptr || first->base != second->base)
    return false;
  const auto is_whole = [](const host::region &bytes, const host::region &rival) {
    return host::is_whole_object(bytes) ||
           (bytes.size == nullptr && host::constant_of(bytes.start.only()->offset) == 0 &&
            rival.written_as == nullptr && rival.size != nullptr);
  };
  return (first->offset != nullptr && first->offset == second->offset) || is_whole(one, other) ||
         is_whole(other, one) ||
         (host::constant_of(first->offset) && host::constant_of(second->offset) && host::constant_of(one.size) &&
          host::constant_of(other.size));
}

class clash_finder {
public:
  explicit clash_finder(const subject &program) : program_(program), ties_(find_ties(program)), faults_(program) {
    const host::kernel_permissions kernels = program.permissions.for_effects();
    std::set<const host::object *> queues;
    for (const step *each : program.steps) {
      effects_.push_back(each->kind == action::allocate || each->kind == action::reset
                             ? std::vector<host::effect>()
                             : host::effects_of(program.model, *each, kernels));
      if (host::is_command(*each))
        queues.insert(each->queue.only() != nullptr && each->queue.only()->base->in_order ? each->queue.only()->base
                                                                                          : nullptr);
      if (each->kind == action::loop && !each->body.empty())
        renewed_by_loop_[each->label] = ties_[each->index].renewed;
    }
    has_one_queue_ = queues.size() == 1 && *queues.begin() != nullptr;
  }

  std::vector<clash> find() {
    host::run_flow(program_.model, device_flags(program_), backlog{}, [&](const step &at, backlog &now) {
      comparisons_ += now.running.size();
      if (comparisons_ > most_comparisons)
        now = {};
      else
        pass(at, now);
    });
    std::vector<clash> found;
    faults_.for_each([&](const step &at, unsigned command, bool is_sure) {
      found.push_back(
          {program_.steps[command], &at, names_.at({at.index, command}), is_sure && program_.model.has_main});
    });
    if (comparisons_ > most_comparisons)
      found.emplace_back();
    return found;
  }

private:
  /// The next borrower of device memory is queued behind what uses it now.
  bool is_harmless_release(const step &at) const {
    return has_one_queue_ && name_in("sheath", at.callee) == "hand_back" && at.to.start.only() != nullptr &&
           at.to.start.only()->base->where == host::space::device;
  }

  void compare(const step &at, unsigned command, bool is_sure) {
    for (const host::effect &own : effects_[at.index]) {
      for (const host::effect &other : effects_[command]) {
        const bool is_staged = ties_[command].lingers && ties_[command].blocks &&
                               other.bytes.start.targets == program_.steps[command]->from.start.targets;
        if (is_staged || !host::conflict(own, other) || is_harmless_release(at))
          continue;
        const bool meets = surely_meet(own.bytes, other.bytes);
        faults_.note(at, command, is_sure && meets);
        const host::pointer &named = other.bytes.start.targets.empty() ? own.bytes.start : other.bytes.start;
        names_[{at.index, command}] = named.targets.empty() ? "memory" : quoted_name(named.targets.front());
        if (meets)
          return;
      }
    }
  }

  /// A queue that a loop declares is another one in each round.
  void forget_queues_of_earlier_round(const step &at, unsigned command, flight &running) {
    for (const step *loop = host::loop_around(at); loop != nullptr && command >= at.index;
         loop = host::loop_around(*loop))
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
    if (host::is_command(at) && (!own.blocks || own.lingers)) {
      const auto [known, is_new] = now.running.try_emplace(at.index, flight{own.joined});
      known->second.followers &= own.joined;
      known->second.is_sure = !own.is_vague;
    }
  }

  const subject &program_;
  const std::vector<ties> ties_;
  std::vector<std::vector<host::effect>> effects_;
  std::map<unsigned, handles> renewed_by_loop_;
  bool has_one_queue_ = false;
  faults_by_step faults_;
  std::map<std::pair<unsigned, unsigned>, std::string> names_;
  std::size_t comparisons_ = 0;
};

} // namespace

std::vector<clash> find_clashes(const subject &program) { return clash_finder(program).find(); }

void report_clashes(const subject &program, bool of_commands, llvm::function_ref<std::string(const clash &)> describe,
                    findings &out) {
  for (const bool sure : {true, false}) {
    for (const clash &each : program.clashes) {
      if (each.later == nullptr && sure)
        out.undecided({program.sources.front().path}, "the program has too many commands to follow them all");
      else if (each.later != nullptr && each.is_sure == sure && host::is_command(*each.later) == of_commands)
        out.add(sure, program.place_of(*(each.later->node == nullptr ? each.command : each.later)), describe(each))
            .related = {{program.place_of(*each.command), "that command is given here"}};
    }
  }
  program.add_blind_spots(out);
}

} // namespace sheath::rules
