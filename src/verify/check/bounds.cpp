#include "verify/check/checks.hpp"
#include "verify/check/evidence.hpp"
#include "verify/trace/knowledge.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr std::size_t most_doubts = 6;

/// A bound near the limit of an index's type says only that nothing better was found.
constexpr wide longest_assumed_buffer = power_of_two(31) - power_of_two(20);

class bounds_checker {
public:
  bounds_checker(const subject &on, const trace &run) : on_(on), launch_(on.launch), run_(run) {}

  bounds_conclusion check() {
    launch_.oracle.renew_budget();
    llvm::DenseSet<std::tuple<const region *, term, term, term, std::size_t>> seen;
    for (const access &each : run_.accesses)
      if (is_open(each) && seen.insert({each.target, each.guard, each.offset, each.bytes, each.facts}).second)
        check(each);
    return std::move(result_);
  }

private:
  /// A fault that depends on what memory holds must not hide a later one that does not.
  bool is_open(const access &each) const {
    if (failed_.contains(each.target))
      return false;
    if (each.offset->is_opaque || each.guard->is_opaque)
      return doubts_ < most_doubts && !left_to_contents_.contains(each.target);
    return doubts_ < most_doubts + left_to_contents_.size();
  }

  term question_against(const access &each, term claim) { return premise_of(launch_, run_, each, {claim}) && !claim; }

  bool holds(const access &each, term claim) {
    return claim->is_true() || known_.at(each).proves(claim) || launch_.oracle.refutes(question_against(each, claim));
  }

  void require_length(const region &target, term bytes) {
    term_list &lengths = result_.lengths[&target];
    estimator known(launch_.facts);
    if (llvm::any_of(lengths, [&](term old) { return known.proves(bytes <= old); }))
      return;
    llvm::erase_if(lengths, [&](term old) { return known.proves(old <= bytes); });
    lengths.push_back(bytes);
  }

  /// An accessor or a USMBuffer that has its length with it cannot be assumed to be longer than that.
  bool exceeds_extent(const region &target, const term_list &lengths) const {
    const auto *formal = llvm::dyn_cast_if_present<llvm::Argument>(target.origin);
    if (formal == nullptr || formal->getArgNo() >= on_.kernel.parameters.size())
      return false;
    const ir::parameter &source = on_.kernel.parameters[formal->getArgNo()];
    term bytes = launch_.terms.constant(source.element_size);
    for (const unsigned each : source.extent)
      bytes = bytes * on_.arguments[each];
    estimator known(launch_.facts);
    return !source.extent.empty() && llvm::any_of(lengths, [&](term length) { return known.proves(bytes < length); });
  }

  bool infer_length(const access &each) {
    const term end = each.offset + each.bytes;
    const std::optional<term_list> bounds = known_.at(each).launch_bounds(end);
    const bool is_regular = llvm::none_of(subterms(end), [](term part) { return part->kind == op::modulo; }) &&
                            !end->is_opaque && each.counters.empty();
    const auto is_absurd = [&](term bound) {
      return !is_regular && evaluate(bound) / each.target->element_size >= longest_assumed_buffer;
    };
    if (!bounds || llvm::any_of(*bounds, is_absurd) || exceeds_extent(*each.target, *bounds))
      return false;
    for (const term bound : *bounds)
      require_length(*each.target, bound);
    return true;
  }

  void doubt(const access &each, term claim, const std::string &remedy, bool may_confirm) {
    ++doubts_;
    const std::optional<evidence> found =
        may_confirm
            ? confirm(on_, {property::bounds, question_against(each, claim), each.guard && !claim, nullptr, {each.at}})
            : std::nullopt;
    (found && !found->needs_contents_of.empty() ? left_to_contents_ : failed_).insert(each.target);
    if (found)
      return result_.add(finding_for(on_, *found));
    result_.add({.rule = rule_for(property::bounds),
                 .level = report::severity::undecided,
                 .message = std::string("cannot tell whether this ") + (each.writes() ? "write" : "read") + " of " +
                            brief_element_text(*each.target, each.offset) + " is in bounds; " + remedy,
                 .where = place_of(each.at, on_.kernel)});
  }

  void check(const access &each) {
    const term never = launch_.terms.truth(false);
    const region &target = *each.target;
    if (target.space == memory::anywhere) {
      if (!holds(each, never))
        doubt(each, never, "that needs a pointer that comes from an argument or a variable", true);
      return;
    }
    const term end = each.offset + each.bytes;
    const term claim = each.offset >= 0 && (target.bytes.exists() ? end <= target.bytes : !never);
    if (!holds(each, claim))
      doubt(each, claim, "it would be if " + to_string(claim), true);
    else if (!target.bytes.exists() && !infer_length(each) && !holds(each, never))
      doubt(each, never, "that needs a limit on the index in terms of the arguments and the geometry", false);
  }

  const subject &on_;
  world &launch_;
  const trace &run_;
  bounds_conclusion result_;
  knowledge known_{launch_, run_};
  llvm::DenseSet<const region *> failed_, left_to_contents_;
  std::size_t doubts_ = 0;
};

} // namespace

bounds_conclusion check_bounds(const subject &on, const trace &run) { return bounds_checker(on, run).check(); }

} // namespace sheath::verify
