#include "verify/contract/stability.hpp"

#include "frontend/contract/marks.hpp"
#include "verify/check/permission.hpp"
#include "verify/check/phases.hpp"
#include "verify/trace/names.hpp"

namespace sheath::verify::contract {
namespace {

class stability_checker {
public:
  stability_checker(world &launch, const trace &run)
      : launch_(launch), run_(run), neighbour_(launch, pairing::relation::same_group),
        stranger_(launch, pairing::relation::other_group), writes_(permissions_of(run)) {
    llvm::erase_if(writes_, [](const permission &each) { return !each.source->writes(); });
  }

  /// A write of another work-item that may meet a read, or null.
  const access *rival_of(std::size_t index) {
    const access &source = run_.accesses[index];
    permission read{&source, index};
    for (permission &write : writes_) {
      if (!may_overlap(write, read))
        continue;
      const auto same = [&](pairing &pair, clock kind) { return in_same_phase(run_, pair, write.index, index, kind); };
      const bool is_local = write.source->target->space == memory::local;
      const term is_near = same(neighbour_, is_local ? local_clock : global_clock) &&
                           implies(neighbour_.shares_sub_group, same(neighbour_, sub_group_clock));
      if (open_question(launch_, run_, write, read, neighbour_, is_near).exists() ||
          (!is_local && open_question(launch_, run_, write, read, stranger_, same(stranger_, grid_clock)).exists()))
        return write.source;
    }
    return nullptr;
  }

private:
  world &launch_;
  const trace &run_;
  pairing neighbour_, stranger_;
  std::vector<permission> writes_;
};

} // namespace

std::vector<report::finding> find_unstable_clauses(logic &with, const history &past, const ir::kernel &marked) {
  with.launch.oracle.renew_budget();
  stability_checker checker(with.launch, past.run);
  std::vector<report::finding> findings;
  const auto check = [&](std::size_t index, const std::string &reader, const report::location &where) {
    const auto is_reported = [&](const report::finding &each) { return each.where == where; };
    if (const access *rival = llvm::any_of(findings, is_reported) ? nullptr : checker.rival_of(index))
      findings.push_back({"verify.permission",
                          report::severity::undecided,
                          "cannot prove that " + reader + " may read '" + past.run.accesses[index].target->name +
                              "' here: another work-item may write the same element, with no barrier between",
                          where,
                          {{place_of(rival->at, marked), "the write is here"}}});
  };
  for (const claim &each : past.claims)
    for (const std::size_t index : each.is_of_kernel ? llvm::ArrayRef<std::size_t>() : llvm::ArrayRef(each.reads))
      check(index, "'" + with.contracts.clauses[each.clause].text + "'", with.contracts.clauses[each.clause].where);
  // What is left is ghost code, and `\old` in a helper.
  const written::block_set blocks = written::blocks_of_contracts(*marked.function);
  for (const auto [index, each] : llvm::enumerate(past.run.accesses))
    if (blocks.contains(each.at->getParent()) && !past.accesses_of_clauses.contains(index) &&
        each.target->space != memory::own)
      check(index, "the contract", place_of(each.at, marked));
  return findings;
}

} // namespace sheath::verify::contract
