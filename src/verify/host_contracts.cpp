#include "verify/host_contracts.hpp"

#include "frontend/toolchain.hpp"
#include "host/claims.hpp"
#include "host/kernels.hpp"
#include "verify/command.hpp"
#include "verify/host_launches.hpp"
#include "verify/host_logic/duties.hpp"
#include "verify/host_logic/walk.hpp"
#include "verify/host_permissions.hpp"
#include "verify/parts.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::verify {
namespace {

using frontend::contract::specification;
using host_logic::party;
using report::severity;

using party_set = llvm::DenseSet<const party *>;

/// Takes out those that fail a duty, and then those that rest on one that is out.
void keep_sound(party_set &sound) {
  const auto is_met = [&](const party::duty &each) {
    return each.failure.level == severity::note &&
           llvm::all_of(each.rests_on, [&](const party *other) { return sound.contains(other); });
  };
  for (std::size_t before = ~0U; std::exchange(before, sound.size()) != sound.size();)
    for (const party *each : llvm::to_vector(sound))
      if (!each->findings.empty() || !llvm::all_of(each->duties, is_met))
        sound.erase(each);
}

std::vector<report::finding> findings_of(const party &owner, const party_set &sound) {
  std::vector<report::finding> found = owner.findings;
  for (const party::duty &each : owner.duties) {
    const auto *flaw = llvm::find_if(each.rests_on, [&](const party *other) { return !sound.contains(other); });
    report::finding made =
        flaw == each.rests_on.end() || each.failure.level == severity::undecided ? each.failure : each.doubt;
    if (flaw != each.rests_on.end() && each.failure.level != severity::undecided) {
      if (*flaw == &owner &&
          llvm::any_of(owner.duties, [](const party::duty &other) { return other.failure.level != severity::note; }) &&
          each.failure.level == severity::note)
        continue;
      made.message += ", because that rests on a contract of '" + (*flaw)->name + "' which is not proved";
    }
    if (made.level != severity::note)
      append_new(found, {made});
  }
  return found;
}

std::vector<std::string> assumptions_of(const party &owner, bool has_main) {
  std::vector<std::string> texts = owner.assumes;
  for (const party::duty &each : owner.duties)
    for (const party *other : each.rests_on)
      if (other->kernel != nullptr && other != &owner)
        append_new(texts, {"what the proof of " + other->name + " assumes"});
  if (!owner.duties.empty())
    texts.emplace_back("allocations, copies and launches succeed");
  if (!owner.duties.empty() && !has_main)
    texts.emplace_back("memory that the caller passes overlaps nothing else, and no command is using it");
  return texts;
}

} // namespace

struct host_contracts::findings {
  std::deque<specification> files;
  std::deque<party> parties;
  std::optional<host::parsed_program> program;
  host_logic::parties_by_step by_step;

  void parse(std::vector<frontend::source> sources, frontend::overlay texts) {
    bool has_claims = false;
    for (const specification &file : files)
      for (const frontend::contract::host_text &each : file.host_texts) {
        texts[each.path] = each.text;
        has_claims = true;
      }
    for (frontend::source &each : sources)
      if (has_claims && each.language != ir::language::opencl)
        llvm::append_values(each.flags, "-include", frontend::installed("include/sheath/prelude/host_contracts.h"));
    if (has_claims || may_have_host_code(sources, texts))
      program = llvm::expectedToOptional(host::parse_program(sources, texts));
    if (program && is_given_up(program->model))
      program.reset();
  }

  void find_steps() {
    llvm::DenseMap<std::uint64_t, party *> by_key;
    for (party &each : parties) {
      if (each.kernel != nullptr)
        for (const host::step *at : host::launches_of(program->model, *each.kernel).steps)
          by_step.try_emplace(at, &each);
      else if (each.marked != nullptr)
        by_key[each.key] = &each;
    }
    host::for_each_step(program->model.steps, [&](const host::step &at) {
      if (const std::optional<host::claim> claim = host::claim_at(at); claim && by_key.contains(claim->key))
        by_step[&at] = by_key[claim->key];
    });
  }

  /// Whether the code of a claim also runs where the model does not follow.
  bool has_other_runs(const party &owner) const {
    return llvm::any_of(by_step, [&](const auto &each) {
      return each.second == &owner && program->model.unfollowed.contains(each.first->function);
    });
  }

  /// The preconditions and assumptions of the host's that the facts of a launch may come from.
  std::vector<std::string> taken_for_granted(const host::step &launch) const {
    std::vector<std::string> texts;
    host::for_each_step(program->model.steps, [&](const host::step &at) {
      const std::optional<host::claim> claim = host::claim_at(at);
      const party *owner = by_step.lookup(&at);
      if (!claim || owner == nullptr || at.index > launch.index ||
          !(claim->kind == host::claim_kind::assumption ||
            (claim->kind == host::claim_kind::entry && host::is_within(launch, *at.parent) &&
             (host_logic::is_called_from_outside(at) || llvm::any_of(owner->duties, [](const party::duty &each) {
                return each.failure.level != severity::note;
              })))))
        return;
      for (const unsigned index : owner->conditions)
        texts.push_back(host_logic::assumption_text(owner->file->clauses[index], *owner));
    });
    return texts;
  }
};

host_contracts::host_contracts(llvm::ArrayRef<ir::program> programs, llvm::ArrayRef<frontend::source> sources,
                               const frontend::overlay &in_memory)
    : found_(std::make_unique<findings>()) {
  llvm::DenseSet<std::uint64_t> keys;
  for (const ir::program &program : programs) {
    std::optional<specification> contracts =
        program.module != nullptr ? frontend::contract::specification_of(*program.module) : std::nullopt;
    if (!contracts)
      continue;
    specification &file = found_->files.emplace_back(std::move(*contracts));
    for (const ir::kernel &each : program.kernels)
      if (const ir::kernel *marked = file.marked(each))
        found_->parties.push_back({each.name, &file, marked, &each, each.where});
    for (const frontend::contract::host_claim &each : file.host_claims)
      if (keys.insert(each.key).second)
        found_->parties.push_back({each.function, &file, each.marked ? &*each.marked : nullptr, nullptr, each.where,
                                   each.key, each.conditions});
  }
  if (!found_->parties.empty())
    found_->parse(sources.vec(), in_memory);
  if (!found_->program)
    return;
  found_->find_steps();
  const host_permissions permissions(found_->program->model, programs);
  if (!found_->by_step.empty())
    host_logic::walk(found_->program->model, permissions.for_effects(), found_->by_step);
}

host_contracts::~host_contracts() = default;

bool host_contracts::has_launches() const { return found_->program.has_value(); }

std::vector<std::vector<launch>> host_contracts::launches_of(llvm::ArrayRef<const ir::kernel *> kernels) const {
  std::vector<std::vector<launch>> all;
  for (const ir::kernel *each : kernels)
    all.push_back(launches_of(*each));
  return all;
}

std::vector<launch> host_contracts::launches_of(const ir::kernel &kernel) const {
  const host::program &model = found_->program->model;
  const host::kernel_launches steps = host::launches_of(model, kernel);
  std::vector<launch> launches = verify::launches_of(model, kernel);
  const auto owner = llvm::find_if(found_->parties, [&](const party &each) { return each.kernel == &kernel; });
  const bool is_examined = owner != found_->parties.end() && !owner->has_gap && steps.glimpsed.empty();
  for (launch &each : launches) {
    for (const host::step *at : steps.steps)
      if (host::location_of(*at) == each.where)
        append_new(each.assumes, found_->taken_for_granted(*at));
    if (is_examined && !each.where.file.empty())
      llvm::copy_if(owner->examined, std::back_inserter(each.established),
                    [&](unsigned clause) { return !llvm::is_contained(owner->passed_over, clause); });
  }
  return launches;
}

std::vector<report::finding> host_contracts::conclude(llvm::ArrayRef<const ir::kernel *> kernels,
                                                      llvm::MutableArrayRef<kernel_result> verdicts,
                                                      bool is_as_launched) const {
  const auto verdict_of = [&](const party &each) {
    const auto *index = llvm::find(kernels, each.kernel);
    return index == kernels.end() ? nullptr : &verdicts[index - kernels.begin()];
  };
  party_set sound;
  for (const party &each : found_->parties)
    if (each.kernel == nullptr ||
        (is_as_launched && verdict_of(each) != nullptr && worst_of(*verdict_of(each)) == verdict::proved))
      sound.insert(&each);
  keep_sound(sound);

  std::vector<report::finding> of_host;
  const bool has_main = found_->program && found_->program->model.has_main;
  for (const party &each : found_->parties) {
    const std::vector<report::finding> own = findings_of(each, sound);
    if (kernel_result *result = verdict_of(each)) {
      for (const report::finding &found : own)
        result->contract = std::max(result->contract.value_or(verdict::proved),
                                    found.level == severity::violated ? verdict::violated : verdict::unknown);
      append_new(result->findings, own);
      append_new(result->assumes, assumptions_of(each, has_main));
    } else if (each.kernel == nullptr) {
      append_new(of_host, own);
      if (!each.is_reached || found_->has_other_runs(each))
        of_host.push_back({"verify.contract-unchecked", severity::undecided,
                           "this contract is not checked wherever '" + each.name +
                               "' runs: that never runs, or the model of the host program does not follow it",
                           each.where});
      else if (own.empty() && !each.duties.empty())
        of_host.push_back({"verify.contract", severity::note,
                           "this contract in '" + each.name +
                               "' is proved; it assumes: " + llvm::join(assumptions_of(each, has_main), "; "),
                           each.where});
    }
  }
  return of_host;
}

} // namespace sheath::verify
