#include "verify/verify.hpp"

#include "verify/assumption.hpp"
#include "verify/check/evidence.hpp"
#include "verify/contract/kernel_contract.hpp"
#include "verify/explain.hpp"
#include "verify/host_launches.hpp"
#include "verify/outline.hpp"
#include "verify/trace/members.hpp"
#include "verify/trace/names.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::verify {
namespace {

constexpr unsigned most_narrowings = 4;

/// The verdicts on one launch.
struct outcome {
  race_conclusion race{};
  divergence_conclusion divergence{};
  bounds_conclusion bounds{};
  std::optional<conclusion> contract{};
  std::vector<std::string> assumes{};
  std::string explanation{};

  std::array<conclusion *, 3> properties() { return {&race, &divergence, &bounds}; } // in the order of `property`
};

launch with_options(launch known, const options &given) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (given.grid)
      known.groups[axis] = expression{.value = (*given.grid)[axis]};
    if (given.block)
      known.items[axis] = expression{.value = (*given.block)[axis]};
  }
  if (given.shared_bytes)
    known.shared_bytes = expression{.value = static_cast<std::int64_t>(*given.shared_bytes)};
  return known;
}

/// The value of an integer parameter or of an extent, or null.
term value_named(const subject &on, llvm::StringRef name) {
  for (const auto [formal, source, value] : llvm::zip(on.kernel.function->args(), on.kernel.parameters, on.arguments))
    if (source.name == name && formal.getType()->isIntegerTy())
      return value;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (name == "gridDim" + axis_suffix(axis))
      return on.launch.groups[axis];
    if (name == "blockDim" + axis_suffix(axis))
      return on.launch.items[axis];
  }
  return member_named(on.launch, name);
}

/// The condition that an assumption states, or null if it names what the kernel lacks.
llvm::Expected<term> condition_of(llvm::StringRef assumption, const subject &on) {
  bool applies = true;
  llvm::Expected<term> condition = parse_assumption(assumption, on.launch.terms, [&](llvm::StringRef name) {
    const term value = value_named(on, name);
    applies &= value.exists();
    return value.exists() ? value : on.launch.terms.constant(0);
  });
  if (condition && !applies)
    return term();
  return condition;
}

class launch_verifier {
public:
  launch_verifier(const ir::kernel &kernel, const launch &known, const options &given, bool is_from_host)
      : known_(known), given_(given), is_from_host_(is_from_host), launch_(kernel, known, assuming::defaults),
        on_{kernel, launch_, launch_.bind(kernel, known)}, written_(contract::kernel_contract::of(on_)) {}

  outcome verify() {
    if (is_from_host_ && is_impossible(conjoin(launch_.terms, launch_.facts)))
      return {};
    std::vector<std::string> assumed = take_assumptions();
    if (written_ != nullptr)
      if (const std::optional<report::finding> refusal = written_->take_preconditions(known_, is_from_host_))
        return refused(*refusal);
    const std::optional<report::finding> vacuity = find_vacuity();
    if (vacuity && vacuity->level == report::severity::refused)
      return refused(*vacuity);
    const std::optional<conclusion> contract = take_preconditions();
    outcome result = attempt_with_fewest_limits();
    if (may_gain_without_unrolling_ &&
        llvm::any_of(result.properties(), [](const conclusion *each) { return each->is == verdict::unknown; }))
      improve(result, attempt(false));
    result.contract = contract;
    if (written_ != nullptr)
      add_contract(result);
    if (vacuity) {
      for (conclusion *each : result.properties())
        each->add(*vacuity);
      result.contract->add(*vacuity);
    }
    result.assumes.insert(result.assumes.begin(), assumed.begin(), assumed.end());
    return result;
  }

private:
  static outcome refused(const report::finding &reason) {
    outcome result{.contract = conclusion()};
    for (conclusion *each : result.properties())
      each->add(reason);
    result.contract->add(reason);
    return result;
  }

  /// The search has a world of its own, which knows nothing of the preconditions.
  std::optional<report::finding> find_vacuity() const {
    if (written_ == nullptr || !written_->may_be_vacuous())
      return std::nullopt;
    launch_verifier fresh(on_.kernel, known_, given_, is_from_host_);
    fresh.take_assumptions();
    return fresh.written_->find_launch();
  }

  void add_contract(outcome &result) {
    conclusion found = written_->check({result.race.is, result.divergence.is, result.bounds.is}, result.assumes);
    for (const report::finding &each : result.contract.value_or(conclusion()).findings)
      found.add(each);
    result.contract = std::move(found);
  }

  /// Where the host fixes the geometry, a proof that models every overflow is as quick, and assumes less.
  outcome attempt_with_fewest_limits() {
    const auto is_constant = [](term extent) { return extent->is_constant(); };
    if (!known_.unknowns.empty() && llvm::all_of(launch_.groups, is_constant) &&
        llvm::all_of(launch_.items, is_constant)) {
      launch_.may_limit_sizes = false;
      outcome exact = attempt(true);
      launch_.may_limit_sizes = true;
      if (llvm::all_of(exact.properties(), [](const conclusion *each) { return each->is == verdict::proved; }))
        return exact;
    }
    return attempt(true);
  }

  bool is_impossible(term condition) { return launch_.oracle.refutes(condition); }

  std::vector<std::string> take_assumptions() {
    std::vector<std::string> taken;
    for (const std::string &text : given_.assumptions) {
      if (const term condition = llvm::expectedToOptional(condition_of(text, on_)).value_or(term());
          condition.exists()) {
        launch_.learn(condition);
        taken.push_back(text);
      }
    }
    return taken;
  }

  /// Checks the preconditions if there is a launch to check. Then narrows the arguments that they fix, so that the
  /// trace can fold them.
  std::optional<conclusion> take_preconditions() {
    launch_.may_limit_sizes = false;
    std::optional<conclusion> contract;
    for (unsigned round = 0; round < most_narrowings; ++round) {
      const trace run = explore(on_.kernel, launch_, on_.arguments,
                                {.only_annotations = true, .takes_annotations = false, .trusts_shared_reads = false});
      if (round == 0 && is_from_host_ &&
          llvm::any_of(run.annotations, [](const annotation &each) { return each.is_precondition; })) {
        contract = check_preconditions(on_, run, known_.where);
        if (run.gap)
          contract->add(gap_finding(*run.gap, on_.kernel));
        takes_annotations_ = contract->is != verdict::violated;
      }
      bool is_narrower = false;
      for (const annotation &each : run.annotations)
        is_narrower |= takes_annotations_ && each.guard->is_true() && launch_.narrow(each.condition);
      if (!is_narrower)
        break;
    }
    launch_.may_limit_sizes = true;
    return contract;
  }

  /// A finding if the assumptions contradict each other, so that any proof would be empty.
  std::optional<report::finding> contradiction(const trace &run) {
    const auto refusal = [&](const llvm::Instruction *at) {
      return report::finding{.rule = "verify.assumption",
                             .message = "no launch of '" + on_.kernel.name + "' satisfies all that is assumed of it",
                             .where = place_of(at, on_.kernel)};
    };
    if ((!given_.assumptions.empty() || !launch_.size_limits.empty() ||
         llvm::any_of(launch_.facts, [](term each) { return each->is_false(); })) &&
        is_impossible(conjoin(launch_.terms, launch_.facts)))
      return refusal(nullptr);
    for (const auto &[index, each] : llvm::enumerate(run.annotations)) {
      const bool is_followed = index + 1 < run.annotations.size() && run.annotations[index + 1].guard == each.guard;
      if (!takes_annotations_ || is_followed)
        continue;
      const term premise = premise_of(launch_, run, each, {each.condition});
      if (is_impossible(premise && each.condition) &&
          (each.guard->is_true() || !is_impossible(each.guard && conjoin(launch_.terms, launch_.facts))))
        return refusal(each.at);
    }
    return std::nullopt;
  }

  /// Runs a plain launch for each property that is not decided.
  void try_plain_launches(outcome &result) {
    for (const auto [index, each] : llvm::enumerate(result.properties()))
      if (each->is == verdict::unknown)
        if (const std::optional<evidence> found = try_plain_launch(on_, static_cast<property>(index));
            found && !found->needs_approximate_value)
          each->add(finding_for(on_, *found));
  }

  outcome attempt(bool may_unroll) {
    trace_options how{.takes_annotations = takes_annotations_, .may_unroll = may_unroll};
    trace run = explore(on_.kernel, launch_, on_.arguments, how);
    may_gain_without_unrolling_ = run.has_unrolled;
    if (written_ != nullptr)
      written_->apply_preconditions(run);
    outcome result;
    if (const std::optional<report::finding> obstacle =
            run.gap ? gap_finding(*run.gap, on_.kernel) : contradiction(run)) {
      for (conclusion *each : result.properties())
        each->add(*obstacle);
      if (run.gap)
        try_plain_launches(result);
      return result;
    }
    launch_.oracle.renew_budget();
    result.divergence = check_divergence(on_, run);
    result.race = check_races(on_, run, result.divergence.uniform);
    if (result.race.wants_stored_values || (result.race.is != verdict::proved && run.relies_on_race_freedom)) {
      how.trusts_shared_reads = false;
      how.with_stored_values = result.race.wants_stored_values;
      recheck_despite_races(explore(on_.kernel, launch_, on_.arguments, how), result);
    } else {
      result.bounds = check_bounds(on_, run);
    }
    if (launch_.terms.is_spoiled())
      for (conclusion *each : result.properties())
        each->add(gap_finding({.what = "arithmetic on numbers this large"}, on_.kernel));
    if (may_unroll)
      try_plain_launches(result);
    if (written_ != nullptr)
      for (conclusion *each : result.properties())
        written_->doubt_witnesses(*each);
    result.assumes = list_assumptions(on_, run, result.bounds);
    if (given_.explain)
      result.explanation = explain_permissions(on_, run);
    return result;
  }

  void recheck_despite_races(const trace &run, outcome &result) {
    if (run.gap) {
      result.divergence.add(gap_finding(*run.gap, on_.kernel));
      result.bounds.add(gap_finding(*run.gap, on_.kernel));
      return;
    }
    if (result.divergence.is == verdict::proved)
      result.divergence = check_divergence(on_, run);
    if (result.race.wants_stored_values)
      if (race_conclusion again = check_races(on_, run, result.divergence.uniform); again.is == verdict::violated)
        result.race = std::move(again);
    result.bounds = check_bounds(on_, run);
  }

  /// Each attempt is sound by itself, so a property may take its verdict from either.
  static void improve(outcome &result, outcome other) {
    bool has_changed = false;
    for (const auto [own, theirs] : llvm::zip(result.properties(), other.properties())) {
      if (own->is == verdict::unknown && theirs->is != verdict::unknown) {
        *own = *theirs;
        has_changed = true;
      }
    }
    if (has_changed)
      llvm::append_range(result.assumes, other.assumes);
  }

  const launch &known_;
  const options &given_;
  bool is_from_host_;
  world launch_;
  subject on_;
  std::unique_ptr<contract::kernel_contract> written_; ///< null without one
  bool takes_annotations_ = true;
  bool may_gain_without_unrolling_ = false;
};

template <typename Item>
void add_new(std::vector<Item> &list, Item item) {
  if (!llvm::is_contained(list, item))
    list.push_back(std::move(item));
}

void add_conclusion(const conclusion &from, const launch &known, verdict &worst,
                    std::vector<report::finding> &findings) {
  worst = std::max(worst, from.is);
  for (report::finding found : from.findings) {
    const auto is_same = [&](const report::finding &old) {
      return old.rule == found.rule && old.level == found.level && old.where == found.where;
    };
    const auto settles_it = [&](const report::finding &other) {
      return found.level == report::severity::undecided && other.level == report::severity::violated &&
             other.rule != "verify.same-value-race"; // which a team may accept by itself
    };
    if (llvm::any_of(from.findings, settles_it) || llvm::any_of(findings, is_same))
      continue;
    if (!known.where.file.empty() && found.where != known.where)
      found.related.push_back({known.where, "in this launch"});
    findings.push_back(std::move(found));
  }
}

/// The launches that are left once those whose outline is proved, with nothing assumed, are taken out.
std::vector<launch> beyond_outlines(const ir::kernel &kernel, llvm::ArrayRef<launch> launches, const options &given,
                                    std::vector<std::string> &assumes) {
  std::vector<bool> is_proved(launches.size());
  const bool needs_each = given.explain || contract::has_contract(kernel);
  for (const outline &each : needs_each ? std::vector<outline>() : shared_outlines(launches)) {
    const launch known = with_options(each.general, given);
    outcome found = launch_verifier(kernel, known, given, true).verify();
    if (found.contract || !found.assumes.empty() ||
        llvm::any_of(found.properties(), [](const conclusion *one) { return one->is != verdict::proved; }))
      continue;
    for (const std::size_t index : each.includes) {
      is_proved[index] = true;
      for (const std::string &text : launches[index].assumes)
        add_new(assumes, text);
    }
  }
  std::vector<launch> left;
  for (const auto [index, each] : llvm::enumerate(launches))
    if (!is_proved[index])
      left.push_back(each);
  return left;
}

} // namespace

llvm::StringRef name_of(verdict outcome) {
  constexpr llvm::StringLiteral names[] = {"proved", "unknown", "violated"};
  return names[static_cast<int>(outcome)];
}

llvm::Error check_assumptions(const options &given, llvm::ArrayRef<const ir::kernel *> kernels) {
  for (const std::string &text : given.assumptions) {
    bool applies = false;
    for (const ir::kernel *kernel : kernels) {
      world any(*kernel, {}, assuming::defaults);
      llvm::Expected<term> condition = condition_of(text, {*kernel, any, any.bind(*kernel, {})});
      if (!condition)
        return condition.takeError();
      applies |= condition->exists();
    }
    if (!applies && !kernels.empty())
      return report::refusal(
          "verify.assumption",
          "--assume '" + text +
              "' applies to no kernel; it may name integer parameters and their members, blockDim and gridDim");
  }
  return llvm::Error::success();
}

kernel_result verify_kernel(const ir::kernel &kernel, llvm::ArrayRef<launch> launches, const options &given) {
  kernel_result result{kernel.name, kernel.where, verdict::proved, verdict::proved, verdict::proved};
  std::vector<launch> done;
  for (const launch &each :
       launches.empty() ? std::vector<launch>(1) : beyond_outlines(kernel, launches, given, result.assumes)) {
    const launch known = with_options(each, given);
    launch placeless = known;
    placeless.where = {};
    if (llvm::is_contained(done, placeless))
      continue;
    done.push_back(std::move(placeless));

    const outcome found = launch_verifier(kernel, known, given, !known.where.file.empty()).verify();
    add_conclusion(found.race, known, result.race, result.findings);
    add_conclusion(found.divergence, known, result.divergence, result.findings);
    add_conclusion(found.bounds, known, result.bounds, result.findings);
    if (found.contract) {
      result.contract = result.contract.value_or(verdict::proved);
      add_conclusion(*found.contract, known, *result.contract, result.findings);
    }
    for (const std::string &text : found.assumes)
      add_new(result.assumes, text);
    if (given.explain && launches.size() > 1 && known.where.line != 0)
      result.explanation += "launched at line " + std::to_string(known.where.line) + ":\n";
    result.explanation += found.explanation;
  }
  const auto is_unseen = [](const launch &each) { return each.where.file.empty(); };
  if (result.contract == verdict::proved && llvm::any_of(launches, is_unseen) && has_precondition(kernel)) {
    result.contract = verdict::unknown;
    result.findings.push_back({"verify.precondition", report::severity::undecided,
                               "cannot tell whether every launch meets the preconditions of '" + kernel.name +
                                   "': it is also launched where the model of the host program does not follow",
                               kernel.where});
  }
  return result;
}

} // namespace sheath::verify
