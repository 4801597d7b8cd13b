#include "verify/run/machine.hpp"

#include "verify/effort.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::verify {
namespace run {
namespace {

constexpr std::int64_t most_steps = 12'000'000;
constexpr std::int64_t steps_per_effort = 8;
/// After a fault, this many more may go to looking for one that tells more.
constexpr std::int64_t steps_after_fault = 100'000;
/// A work-item then gives way, since it may be spinning.
constexpr std::int64_t steps_at_a_time = 50'000;
constexpr double largest_group = 1 << 20;
constexpr double largest_whole_launch = 1 << 16;
/// Making a work-item's slots counts as a step for each this many.
constexpr std::size_t slots_per_step = 2;

double size_of(const std::uint32_t (&extents)[3]) { return 1.0 * extents[0] * extents[1] * extents[2]; }

/// Those of the witness's work-items; or all, if they must meet at a barrier and are few enough.
std::vector<std::array<std::uint32_t, 3>> groups_of(const witness &candidate, const llvm::Function &kernel) {
  std::vector<std::array<std::uint32_t, 3>> groups;
  const auto &count = candidate.shape.groups;
  const auto is_grid_barrier = [](const llvm::Value &each) {
    return ir::builtin_of(each) == ir::builtin::grid_barrier;
  };
  if (size_of(count) * size_of(candidate.shape.items) <= largest_whole_launch &&
      llvm::any_of(llvm::instructions(kernel), is_grid_barrier))
    for (std::uint32_t index = 0; index < size_of(count); ++index)
      groups.push_back({index % count[0], index / count[0] % count[1], index / count[0] / count[1]});
  for (const work_item &each : candidate.items)
    if (!llvm::is_contained(groups, each.group))
      groups.push_back(each.group);
  if (groups.empty())
    groups.emplace_back();
  return groups;
}

bool is_possible(const witness &candidate, const ir::kernel &kernel) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto is_outside = [&](const work_item &each) {
      return each.group[axis] >= candidate.shape.groups[axis] || each.local[axis] >= candidate.shape.items[axis];
    };
    if (candidate.shape.groups[axis] == 0 || llvm::any_of(candidate.items, is_outside))
      return false;
  }
  const double size = size_of(candidate.shape.items);
  return size >= 1 && size <= largest_group && candidate.arguments.size() == kernel.parameters.size();
}

} // namespace

machine::machine(const ir::kernel &kernel, const witness &candidate)
    : witness_(candidate), layout_(kernel.function->getDataLayout()), memory_(candidate, layout_),
      groups_(groups_of(candidate, *kernel.function)), races_(memory_, groups_.size()),
      group_size_(size_of(candidate.shape.items)), group_calls_(groups_.size()), steps_left_(most_steps) {
  code_ = decode(*kernel.function, layout_, [&](const llvm::Value &variable) { return memory_.object_of(variable); });
  pass_arguments(kernel);
  const auto &size = candidate.shape.items;
  for (std::uint32_t group = 0; group < groups_.size(); ++group)
    for (std::uint32_t rank = 0; rank < group_size_; ++rank) {
      items_.push_back({.number = group * group_size_ + rank});
      races_.agents.push_back(
          {{groups_[group], {rank % size[0], rank / size[0] % size[1], rank / size[0] / size[1]}}, group, rank});
    }
}

void machine::pass_arguments(const ir::kernel &kernel) {
  for (const llvm::Argument &argument : kernel.function->args()) {
    const ir::parameter &parameter = kernel.parameters[argument.getArgNo()];
    const witness_argument &given = witness_.arguments[argument.getArgNo()];
    const slots &places = code_.arguments[argument.getArgNo()];
    const llvm::SmallVector<lane, 4> lanes = lanes_of(argument.getType(), layout_);
    if (argument.hasByValAttr()) {
      code_.frame[places[0]] = pointer_to(memory_.object_of(argument, parameter));
    } else if (parameter.kind != abi::argument_kind::value) {
      const object_id object = memory_.object_of(argument, parameter);
      code_.frame[places[0]] = object != 0 ? pointer_to(object, given.bits) : value{};
    } else if (lanes.size() == 1) {
      code_.frame[places[0]] = {given.bits & llvm::maxUIntN(lanes[0].type.bits), 0, lanes[0].type.bits == 0};
    } else {
      const object_id object = memory_.object_of(argument, parameter);
      for (const auto [place, each] : llvm::zip_equal(places, lanes))
        code_.frame[place] = memory_.read({object, 0, static_cast<std::int64_t>(each.offset)}, each.type);
    }
  }
}

void machine::note(const fault &found) {
  const auto is_suspect = [&](const event &each) {
    return witness_.suspects.empty() || each.instruction == nullptr ||
           llvm::is_contained(witness_.suspects, each.instruction);
  };
  const int merit = (found.is_same_value ? 0 : 2) + (llvm::all_of(found.events, is_suspect) ? 1 : 0);
  if (found.breaks != witness_.breaks || merit <= found_merit_)
    return;
  found_ = found;
  found_merit_ = merit;
  if (!code_.has_annotations) // or a work-item that has not yet run might still break one
    steps_left_ = std::min(steps_left_, merit == 3            ? 0
                                        : found.is_same_value ? 10 * steps_after_fault
                                                              : steps_after_fault);
}

machine::status machine::call_builtin(item &running, const operation &step) {
  const agent &self = races_.agents[running.number];
  const value &first = running.frame[step.operands[0]];
  value &result = running.frame[step.result];
  switch (static_cast<ir::builtin>(step.detail)) {
  case ir::builtin::local_id:
    result = {self.item.local[first.bits]};
    break;
  case ir::builtin::local_size:
    result = {witness_.shape.items[first.bits]};
    break;
  case ir::builtin::group_id:
    result = {self.item.group[first.bits]};
    break;
  case ir::builtin::group_count:
    result = {witness_.shape.groups[first.bits]};
    break;
  case ir::builtin::lane:
    result = {self.rank % abi::sub_group_size};
    break;
  case ir::builtin::other: // can be run only where all work-items have one value
    result = first;
    breaks_annotation_ |= others_.try_emplace(step.result, first.bits).first->second != first.bits;
    break;
  case ir::builtin::precondition:
  case ir::builtin::assumption:
    breaks_annotation_ |= first.is_unknown || first.bits == 0;
    break;
  case ir::builtin::tally:
    return status::waiting;
  default:
    return first.is_unknown ? status::stuck : status::waiting;
  }
  return status::ready;
}

machine::status machine::execute(item &running, const operation &step) {
  switch (step.what) {
  case action::builtin:
    return call_builtin(running, step);
  case action::async_copy:
  case action::async_wait:
    return call_as_group(running, step);
  case action::fence:
    races_.note_fence(running.number / group_size_);
    return status::ready;
  case action::finish:
    running.frame = std::vector<value>();
    return status::returned;
  case action::trap:
  case action::stop:
    return status::stuck;
  default:
    return access_memory(running, step);
  }
}

void machine::advance(item &running) {
  if (running.frame.empty()) {
    running.frame = code_.frame;
    steps_left_ -= static_cast<std::int64_t>(code_.frame.size() / slots_per_step);
  }
  value *frame = running.frame.data();
  for (const std::int64_t last = std::max<std::int64_t>(steps_left_ - steps_at_a_time, 0); steps_left_ > last;) {
    --steps_left_;
    const operation &step = code_.operations[running.next];
    const value &first = frame[step.operands[0]];
    if (step.what <= action::offset) {
      if (witness_.breaks == property::arithmetic && llvm::is_contained(witness_.suspects, step.source) &&
          is_undefined(step, first, frame[step.operands[1]]))
        note({.breaks = property::arithmetic, .events = {{races_.agents[running.number].item, step.source}}});
      frame[step.result] = compute(step, first, frame[step.operands[1]], frame[step.operands[2]]);
    } else if (step.what != action::jump) {
      running.state = execute(running, step);
      if (running.state != status::ready || breaks_annotation_)
        return;
    } else if (first.is_unknown) {
      running.state = status::stuck;
      return;
    } else if (first.bits != 0) {
      const edge &taken = code_.edges[step.immediate];
      moved_.clear();
      for (const auto &move : taken.moves)
        moved_.push_back(frame[move.second]);
      for (const auto [move, content] : llvm::zip_equal(taken.moves, moved_))
        frame[move.first] = content;
      running.next = taken.target;
      continue;
    }
    ++running.next;
  }
}

std::optional<fault> machine::run() {
  const llvm::scope_exit account([&] { spend_effort((most_steps - steps_left_) / steps_per_effort); });
  // The work-items under suspicion go first, in case the steps do not last for all.
  std::vector<item *> order(llvm::pointer_iterator(items_.begin()), llvm::pointer_iterator(items_.end()));
  const auto others = std::ranges::stable_partition(
      order, [&](const item *each) { return llvm::is_contained(witness_.items, races_.agents[each->number].item); });
  const auto can_go_on = [&] {
    return steps_left_ > 0 && !breaks_annotation_ && !memory_.is_full() && !races_.is_full();
  };

  for (bool moves = true; moves && can_go_on();) {
    moves = false;
    for (item *each : llvm::make_range(order.data(), std::to_address(others.begin())))
      while (each->state == status::ready && steps_left_ > most_steps / 2 && can_go_on())
        advance(*each);
    for (item *each : order)
      if (each->state == status::ready && can_go_on()) {
        advance(*each);
        moves = true;
      }
    steps_left_ -= static_cast<std::int64_t>(items_.size());
    for (std::size_t first = 0; first < items_.size(); first += group_size_)
      moves |= release_group(llvm::MutableArrayRef(items_).slice(first, group_size_));
    moves = moves || release_launch();
  }
  return breaks_annotation_ ? std::nullopt : found_;
}

} // namespace run

std::optional<fault> run_witness(const ir::kernel &kernel, const witness &candidate) {
  return !is_out_of_effort() && run::is_possible(candidate, kernel) ? run::machine(kernel, candidate).run()
                                                                    : std::nullopt;
}

} // namespace sheath::verify
