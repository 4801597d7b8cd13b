#include "rewrite/optimise/optimise.hpp"

#include "rewrite/contracts.hpp"
#include "rewrite/fuse/fuse.hpp"
#include "rewrite/optimise/passes.hpp"
#include "rewrite/restrict/limits.hpp"
#include "rewrite/skipped_branches.hpp"
#include "rewrite/trial.hpp"
#include "verify/effort.hpp"

namespace sheath::rewrite::optimise {
namespace {

using optimisation = void (*)(survey &, changes &);

/// Past this, what is still to be proved counts as unknown, and the code stays as it is.
constexpr std::uint64_t effort_of_a_pass = 24'000'000;

/// Their edits lie apart, so one parse serves both.
void record_and_limit(survey &program, changes &wanted) {
  record_runs(program, wanted);
  restricting::limit_arguments(program, wanted);
}

/// Runs one optimisation after another. A survey serves until one of them changes the program.
class optimiser {
public:
  llvm::Expected<changes> run(optimisation each, const tree &program) {
    if (std::optional<changes> instead = for_contracts(each, program))
      return std::move(*instead);
    if (llvm::Error error = look_at(program))
      return error;
    changes wanted;
    const verify::effort_limit limit(effort_of_a_pass);
    each(*latest_, wanted);
    if (wanted.edits.empty())
      return wanted;
    llvm::Expected<tree> result = with_edits(program, wanted.edits);
    if (llvm::Error error = result ? look_at(*result) : result.takeError())
      return changes{.findings = {{"optimise.left-out", report::severity::note,
                                   "an optimisation is left out, because its result would not compile: " +
                                       report::findings_of(std::move(error)).front().message,
                                   program.locate(wanted.edits.front().where)}}};
    has_changed_ |= each != hoist_allocations && each != hoist_pins;
    return wanted;
  }

  llvm::Expected<changes> finish(const tree &program) {
    changes wanted;
    if (llvm::Error error = look_at(program))
      return error;
    if (std::exchange(has_changed_, false))
      wanted.edits = block_skipped_branches(program, latest_->model(), latest_->parsed());
    latest_.reset();
    return wanted;
  }

private:
  /// Nothing, unless an optimisation could make a contract false.
  std::optional<changes> for_contracts(optimisation each, const tree &program) {
    if (!contracts_)
      contracts_ = contracts_in(program);
    const bool is_on_host = contracts_ == contracts::on_host;
    if (is_on_host
            ? llvm::is_contained(
                  {hoist_allocations, hoist_pins, record_and_limit, restricting::limit_arguments, seal_runtime}, each)
            : contracts_ == contracts::none || each != remove_dead_commands)
      return std::nullopt;
    if (std::exchange(has_noted_contracts_, true))
      return changes{};
    return changes{
        .findings = {{"optimise.contracts",
                      report::severity::note,
                      is_on_host ? "no command or wait is moved or removed, because the host code has contracts"
                                 : "no command is removed as dead, because a contract may need it",
                      {program.sources.front().path}}}};
  }

  llvm::Error look_at(const tree &program) {
    if (latest_ != nullptr && latest_->describes(program))
      return llvm::Error::success();
    return survey::make(program, std::move(latest_)).moveInto(latest_);
  }

  std::unique_ptr<survey> latest_;
  std::optional<contracts> contracts_;
  bool has_changed_ = false, has_noted_contracts_ = false;
};

std::vector<pass> as_passes(std::vector<optimisation> optimisations, bool seals) {
  if (seals)
    optimisations.push_back(seal_runtime);
  const auto shared = std::make_shared<optimiser>();
  std::vector<pass> passes;
  passes.reserve(optimisations.size() + 1);
  for (const optimisation each : optimisations)
    passes.emplace_back([=](const tree &program) { return shared->run(each, program); });
  passes.emplace_back([=](const tree &program) { return shared->finish(program); });
  return passes;
}

} // namespace

std::vector<pass> hoisting_passes(bool seals) {
  return as_passes({hoist_allocations, hoist_pins, share_storage, restricting::limit_arguments}, seals);
}

std::vector<pass> all_passes(bool seals) {
  std::vector<optimisation> all{
      hoist_allocations,   hoist_pins,       upload_once, read_tables_in_place, remove_dead_commands,
      upload_once, // a dead command may have been all that changed a buffer
      remove_waits,        sink_waits,
      remove_waits, // a wait that has left its loop may cover others, or be covered
      fuse::fuse_launches,
      remove_waits, // a buffer that is gone may have left the wait of its release
      share_storage,       record_and_limit,
  };
  return as_passes(std::move(all), seals);
}

} // namespace sheath::rewrite::optimise
