#include "rules/matching.hpp"

#include "report/files.hpp"

namespace sheath::rules {
namespace {

std::string without_blanks(llvm::StringRef text) {
  std::string packed = text.str();
  llvm::erase_if(packed, llvm::isSpace);
  return packed;
}

bool is_file(llvm::StringRef path, llvm::StringRef wanted) {
  const std::string whole = report::absolute(path);
  llvm::SmallString<256> ending(wanted);
  llvm::sys::path::remove_dots(ending, true);
  return whole == ending || whole.ends_with(("/" + ending).str());
}

/// `wanted` may lack the namespaces and the template arguments.
bool is_name(llvm::StringRef name, llvm::StringRef wanted) {
  const std::string full = "::" + without_blanks(name), ending = "::" + without_blanks(wanted);
  return full.ends_with(ending) || llvm::StringRef(full).split('<').first.ends_with(ending);
}

bool applies(const deviation &allowed, const report::finding &found, llvm::StringRef kernel,
             llvm::ArrayRef<const routine *> around, report::source_lines &lines) {
  const auto is_wanted = [&](const routine *each) {
    return each->function != nullptr && is_name(each->function->getQualifiedNameAsString(), allowed.function);
  };
  return allowed.rule == found.rule && (allowed.file.empty() || is_file(found.where.file, allowed.file)) &&
         (allowed.function.empty() || llvm::any_of(around, is_wanted)) &&
         (allowed.kernel.empty() || is_name(kernel, allowed.kernel)) &&
         llvm::StringRef(without_blanks(lines.at(found.where))).contains(without_blanks(allowed.code));
}

/// Code that several kernels share is accepted only if it is for each of them.
void apply_deviations(findings::entry &each, const code *program, report::source_lines &lines,
                      llvm::MutableArrayRef<deviation> deviations) {
  report::finding &found = each.found;
  if (llvm::none_of(deviations, [&](const deviation &allowed) { return allowed.rule == found.rule; }))
    return;
  const std::vector<const routine *> around =
      program != nullptr ? program->around(found.where) : std::vector<const routine *>();
  std::set<std::string> kernels;
  for (const routine *function : around)
    kernels.insert(function->kernels.begin(), function->kernels.end());
  if (!each.kernel.empty() || kernels.empty())
    kernels = {each.kernel};
  llvm::SetVector<deviation *> used;
  bool is_accepted = true;
  for (const std::string &kernel : kernels) {
    bool is_covered = false;
    for (deviation &allowed : deviations)
      if (applies(allowed, found, kernel, around, lines)) {
        used.insert(&allowed);
        is_covered = true;
      }
    is_accepted &= is_covered;
  }
  if (!is_accepted)
    return;
  found.level = report::severity::note;
  found.deviation = used.front()->reason;
  for (deviation *allowed : used)
    if (llvm::none_of(allowed->matched, [&](const report::location &old) {
          return old.file == found.where.file && old.line == found.where.line;
        }))
      allowed->matched.push_back(found.where);
}

void review(const deviation &allowed, std::vector<report::finding> &notes) {
  if (allowed.matched.empty())
    notes.push_back({"check.stale-deviation", report::severity::note,
                     "this deviation from " + allowed.rule + " matches no finding; correct its place, or remove it",
                     allowed.where});
  if (allowed.precautions.empty() || allowed.approved_by.empty())
    notes.push_back({"check.incomplete-deviation", report::severity::note,
                     "an assessor will expect this deviation to have 'precautions' and 'approved-by'", allowed.where});
}

} // namespace

std::vector<report::finding> settle(std::vector<findings::entry> found, const code *program,
                                    report::source_lines &lines, llvm::MutableArrayRef<deviation> deviations) {
  std::map<std::tuple<std::string, unsigned, std::string>, report::finding> worst;
  for (findings::entry &each : found) {
    apply_deviations(each, program, lines, deviations);
    const auto [known, is_new] =
        worst.try_emplace({each.found.where.file, each.found.where.line, each.found.rule}, each.found);
    if (each.found.level > known->second.level)
      known->second = std::move(each.found);
  }
  std::vector<report::finding> settled;
  llvm::append_range(settled, llvm::make_second_range(worst));
  for (const deviation &each : deviations)
    review(each, settled);
  return settled;
}

} // namespace sheath::rules
