// No load starts before a branch that precedes it has been decided, so a branch for each check would make a work-item
// wait for its loads one by one.
#include "codegen/guards/gpu_checks.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace sheath::codegen::guards {
namespace {

constexpr std::size_t most_runs = 12, most_members = 96;
/// One for each level of a gather such as `x[columns[rows[i]]]`.
constexpr std::size_t open_groups = 3;

/// Whether a load gives the same at `place`, and has passed its own check there.
bool may_load_at(const llvm::LoadInst &load, const llvm::Instruction &place) {
  const memory_key key = key_of(*load.getPointerOperand());
  if (!load.isSimple() || key.value == memory_key::any)
    return false;
  const bool is_unchanging = load.hasMetadata(llvm::LLVMContext::MD_invariant_load);
  return std::none_of(place.getIterator(), load.getIterator(), [&](const llvm::Instruction &between) {
    const std::optional<gpu_check> check = as_gpu_check(between);
    return check ? check->key().may_be(key) : !is_unchanging && between.mayWriteToMemory();
  });
}

bool may_compute_at(const llvm::Instruction &step, const llvm::Instruction &place) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&step);
  return load != nullptr ? may_load_at(*load, place) : is_arithmetic(step);
}

/// Moves all that a check depends on before `place`, or else nothing.
bool move_operands(const gpu_check &check, llvm::Instruction &place) {
  llvm::SmallSetVector<llvm::Instruction *, 16> needed;
  needed.insert(check.call);
  for (std::size_t next = 0; next < needed.size(); ++next) {
    for (llvm::Value *operand : needed[next]->operand_values()) {
      auto *step = llvm::dyn_cast<llvm::Instruction>(operand);
      if (step != nullptr && step->getParent() == place.getParent() && place.comesBefore(step) && needed.insert(step) &&
          (needed.size() > most_moved || !may_compute_at(*step, place)))
        return false;
    }
  }
  llvm::SmallVector<llvm::Instruction *> steps(llvm::drop_begin(needed));
  llvm::sort(steps, [](const llvm::Instruction *a, const llvm::Instruction *b) { return a->comesBefore(b); });
  for (llvm::Instruction *step : steps)
    step->moveBefore(place.getIterator());
  return true;
}

class gatherer {
public:
  explicit gatherer(llvm::ScalarEvolution &evolution) : evolution_(evolution) {}

  /// `position` counts the instructions of the block.
  void add(const gpu_check &check, std::size_t position) {
    for (; first_open_ < groups.size(); ++first_open_)
      if (groups.size() - first_open_ <= open_groups && position - starts_[first_open_] <= longest_move)
        break;
    for (check_group &group : llvm::drop_begin(groups, first_open_))
      if (join(group, check))
        return;
    groups.push_back({{{check, 0, 0}}, {{check.value(), check.limit()}}});
    starts_.push_back(position);
  }

  void close_all() { first_open_ = groups.size(); }

  std::vector<check_group> groups;

private:
  std::optional<std::int64_t> distance_from(const check_run &run, const gpu_check &check) {
    if (run.limit != check.limit())
      return std::nullopt;
    const auto *distance = llvm::dyn_cast<llvm::SCEVConstant>(
        evolution_.getMinusSCEV(evolution_.getSCEV(check.value()), evolution_.getSCEV(run.least)));
    if (distance == nullptr || distance->getAPInt().abs().uge(abi::index_margin - run.span))
      return std::nullopt;
    return distance->getAPInt().getSExtValue();
  }

  bool join(check_group &group, const gpu_check &check) {
    check_group::member added{check, 0, 0};
    for (; added.run < group.runs.size(); ++added.run) {
      if (const std::optional<std::int64_t> distance = distance_from(group.runs[added.run], check)) {
        added.distance = *distance;
        break;
      }
    }
    if (added.run == most_runs || group.members.size() == most_members ||
        !move_operands(check, *group.members.front().check.call))
      return false;
    check.call->moveAfter(group.members.back().check.call);
    if (added.run == group.runs.size())
      group.runs.push_back({check.value(), check.limit()});
    group.members.push_back(added);
    widen_run(group, added);
    return true;
  }

  static void widen_run(check_group &group, const check_group::member &added) {
    check_run &run = group.runs[added.run];
    run.span = added.distance < 0 ? run.span - added.distance : std::max(run.span, added.distance);
    if (added.distance >= 0)
      return;
    run.least = added.check.value();
    for (check_group::member &each : group.members)
      if (each.run == added.run)
        each.distance -= added.distance;
  }

  llvm::ScalarEvolution &evolution_;
  std::vector<std::size_t> starts_;
  std::size_t first_open_ = 0;
};

} // namespace

bool may_overtake(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call == nullptr || (!call->isConvergent() && llvm::isa<llvm::IntrinsicInst>(call)) ||
         !call->mayHaveSideEffects() || is_gpu_check(instruction);
}

bool is_arithmetic(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects() &&
         !llvm::isa<llvm::PHINode>(instruction) && (call == nullptr || !call->isConvergent());
}

std::vector<check_group> gather_checks(llvm::BasicBlock &block, llvm::ScalarEvolution &evolution) {
  gatherer found(evolution);
  std::size_t position = 0;
  for (const llvm::Instruction &instruction : llvm::make_early_inc_range(block)) {
    if (const std::optional<gpu_check> check = as_gpu_check(instruction))
      found.add(*check, position);
    else if (!may_overtake(instruction))
      found.close_all();
    ++position;
  }
  for (check_group &group : found.groups)
    for (check_run &run : group.runs)
      run.is_narrow = evolution.getSignedRange(evolution.getSCEV(run.least)).getMinSignedBits() <= 32;
  return std::move(found.groups);
}

} // namespace sheath::codegen::guards
