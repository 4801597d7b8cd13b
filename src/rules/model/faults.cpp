#include "rules/model/analyses.hpp"

namespace sheath::rules {
namespace {

/// In a larger program, paths are not told apart by their flags.
constexpr std::size_t most_steps_with_flags = 5000;

/// Whether nothing that changes from round to round decides if a step runs, but for each loop's own test.
bool runs_in_first_round(const subject &program, const step &at) {
  std::ptrdiff_t loops = 0;
  for (const step *loop = host::loop_around(at); loop != nullptr; loop = host::loop_around(*loop))
    ++loops;
  return llvm::count_if(program.ways.to(at).conditions, [](const host::term *condition) {
           bool varies = false;
           host::for_each_symbol(condition, [&](const host::term &each) { varies |= each.loop != 0; });
           return varies;
         }) <= loops;
}

/// Whether the model may let a flag have a value that it never has: what it does not follow decides if that is set.
bool is_doubtful(const subject &program, const host::flag &tested) {
  bool found = false;
  for (const step *each : program.steps)
    if (each->kind == action::write && host::may_touch(each->to, *tested.base, tested.bytes))
      for (const host::term *condition : program.ways.to(*each).conditions)
        host::for_each_symbol(condition, [&](const host::term &symbol) {
          found |= symbol.source == host::origin::opaque && symbol.loop == 0;
        });
  return found;
}

} // namespace

void faults_by_step::follow(llvm::function_ref<void(llvm::ArrayRef<host::flag>)> analysis) {
  std::vector<host::flag> flags = device_flags(program_);
  analysis(flags);
  const std::size_t count = flags.size();
  if (llvm::any_of(llvm::make_second_range(faults_), [](const certainty &each) { return each.ever; }))
    std::erase_if(flags, [&](const host::flag &each) { return is_doubtful(program_, each); });
  if (flags.size() == count)
    return;
  // A fault is sure only if it is so whatever those flags are.
  auto found = std::exchange(faults_, {});
  analysis(flags);
  for (auto &[key, known] : found)
    known = faults_[key];
  faults_ = std::move(found);
}

void faults_by_step::note(const step &at, unsigned topic, bool is_sure) {
  certainty &known = faults_[{at.index, topic}];
  known = {known.ever || is_sure, is_sure};
}

void faults_by_step::for_each(llvm::function_ref<void(const step &, unsigned, bool)> visit) const {
  for (const auto &[key, known] : faults_) {
    const step &at = *program_.steps[key.first];
    visit(at, key.second, known.lately || (known.ever && runs_in_first_round(program_, at)));
  }
}

std::vector<host::flag> device_flags(const subject &program) {
  if (program.steps.size() > most_steps_with_flags)
    return {};
  return host::flags_guarding(program.model, [](const step &each) {
    return each.kind >= action::copy || is_allocation(each) || (each.kind == action::release && each.callee != nullptr);
  });
}

} // namespace sheath::rules
