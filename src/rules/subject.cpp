#include "rules/subject.hpp"

#include "verify/trace/names.hpp"

namespace sheath::rules {

report::finding &findings::add(report::finding found) { return all.emplace_back(std::move(found), kernel_).found; }

report::finding &findings::add(bool is_sure, report::location where, const llvm::Twine &message) {
  return add({.level = is_sure ? report::severity::violated : report::severity::undecided,
              .message = message.str(),
              .where = std::move(where)});
}

report::location subject::place_of(const step &at) const {
  for (const step *each = &at; each != nullptr; each = each->parent)
    if (report::location where = each->node == nullptr ? report::location{} : code.place_of(*each->node);
        code.is_own(where))
      return where;
  return {sources.front().path};
}

bool subject::is_sycl(const step &at) {
  return at.function == nullptr || at.function->getASTContext().getLangOpts().isSYCL();
}

bool subject::is_sycl(const routine &in) { return in.context().getLangOpts().isSYCL(); }

void subject::add_proofs(llvm::StringRef rule, findings &out) const {
  const bool is_classic = llvm::is_contained({"verify.race", "verify.divergence", "verify.bounds"}, rule);
  const auto add = [&](const report::finding &found, bool is_of_known_launch) {
    report::finding &made = out.add(found);
    if (made.level == report::severity::violated && model.has_main && !is_of_known_launch) {
      made.level = report::severity::undecided;
      made.message += ", in a launch that the program may never make";
    }
  };
  for (const examined_kernel &each : kernels) {
    out.about(each.kernel);
    for (const report::finding &found : each.proofs->findings)
      if (found.rule == rule || (is_classic && found.rule == "verify.not-modelled"))
        add(found, llvm::any_of(found.related, [](const auto &place) { return place.message == "in this launch"; }) ||
                       rule == "verify.precondition");
    for (const auto [index, launch] : llvm::enumerate(each.conducts)) {
      for (const report::finding &found : launch.findings)
        if (found.rule == rule)
          add(found, llvm::is_contained(llvm::make_second_range(each.conduct_of), index));
      if (launch.gap && !is_classic && rule != "verify.same-value-race" && rule != "verify.precondition")
        out.add(*launch.gap);
    }
  }
  out.about(nullptr);
  if (!unusable_captures.empty())
    out.undecided(unusable_captures.front().where, "nothing is proved of this file's kernels, because of this capture");
}

void subject::add_blind_spots(findings &out) const {
  constexpr std::size_t most_shown = 5;
  if (blind_spots.empty())
    return;
  out.about(nullptr);
  out.undecided(blind_spots.front().where, "cannot follow all of the host program: " + blind_spots.front().message)
      .related = llvm::ArrayRef(blind_spots).drop_front().take_front(most_shown);
}

void subject::for_each_instruction(
    findings &out, llvm::function_ref<void(const llvm::Instruction &, const report::location &)> visit) const {
  for (const examined_kernel &each : kernels) {
    out.about(each.kernel);
    for (const llvm::Instruction &instruction : llvm::instructions(*each.kernel->function))
      visit(instruction, verify::place_of(&instruction, *each.kernel));
  }
  out.about(nullptr);
}

std::string quoted_name(const host::target &place) {
  const std::string name = host::name_of(place);
  llvm::StringRef variable = name;
  variable.consume_back(".ptr");
  return variable.empty() ? "this memory" : ("'" + variable + "'").str();
}

} // namespace sheath::rules
