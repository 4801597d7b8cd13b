// The steps that use a command's memory while it may still be running.
#include "host/clashes.hpp"

#include "rules/model/analyses.hpp"

namespace sheath::rules {

std::vector<clash> find_clashes(const subject &program) {
  faults_by_step faults(program);
  std::map<std::pair<unsigned, unsigned>, std::string> names;
  const auto note = [&](const host::clash &each) {
    faults.note(each.later, each.command.index, each.is_sure);
    const host::pointer &named = each.held.start.targets.empty() ? each.used.start : each.held.start;
    names[{each.later.index, each.command.index}] =
        named.targets.empty() ? "memory" : quoted_name(named.targets.front());
  };
  bool is_complete = true;
  faults.follow([&](llvm::ArrayRef<host::flag> flags) {
    is_complete &= host::for_each_clash(program.model, program.permissions.for_effects(), flags, note);
  });
  std::vector<clash> found;
  faults.for_each([&](const step &at, unsigned command, bool is_sure) {
    found.push_back({program.steps[command], &at, names.at({at.index, command}), is_sure && program.model.has_main});
  });
  if (!is_complete)
    found.emplace_back();
  return found;
}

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
