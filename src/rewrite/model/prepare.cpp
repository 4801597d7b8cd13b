#include "rewrite/model/prepare.hpp"

#include "rewrite/model/coverage.hpp"
#include "rewrite/model/sizes.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::model {
namespace {

using report::severity;

constexpr llvm::StringLiteral inline_call = "coder.inline('always');";

/// The offset of the line after the one that `offset` is in.
unsigned next_line(llvm::StringRef text, unsigned offset) {
  const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

/// On a line of its own below the function's help text, or else just before its first statement.
insertion inline_insertion(llvm::StringRef text, const function &own) {
  const std::string reason = "the generator is to inline this function";
  const unsigned first = own.body.front().begin;
  const llvm::StringRef gap = text.slice(own.head_end, first);
  const std::size_t line_end = gap.find_last_of("\r\n");
  const llvm::StringRef indentation = gap.substr(line_end + 1);
  const bool has_nested_above = own.shares_variables && gap.contains("function");
  if (line_end == llvm::StringRef::npos || gap.contains("...") || has_nested_above || !indentation.trim().empty())
    return {first, inline_call.str() + " ", reason};

  unsigned offset = next_line(text, own.head_end);
  for (llvm::StringRef line;
       line = text.slice(offset, next_line(text, offset)).trim(), line.starts_with("%") && line != "%{";)
    offset = next_line(text, offset);
  const llvm::StringRef above = text.take_front(offset);
  return {offset, (indentation + inline_call + above.take_back(above.ends_with("\r\n") ? 2 : 1)).str(), reason};
}

class preparer {
public:
  preparer(const script &code, const program &all, bool is_written) : code_(code), all_(all), is_written_(is_written) {}

  preparation run(const llvm::StringSet<> &constants) {
    size_survey sizes = survey_sizes(code_, all_, constants);
    const bool has_all_sizes =
        llvm::none_of(sizes.findings, [](const auto &each) { return each.rule == "model.limit"; });
    // With these, a function can reach the variables of its caller.
    const bool reaches_callers =
        llvm::StringRef(code_.text).contains("evalin") || llvm::StringRef(code_.text).contains("assignin");
    made_.findings = std::move(sizes.findings);
    made_.functions = all_.size();
    for (const function &each : all_) {
      if (each.variables.contains("coder") || function_named(all_, "coder") != nullptr) {
        note("not-inlined", severity::violated, each.begin,
             "the name `coder` hides the generator's package; rename it");
        continue;
      }
      ask_for_inlining(each);
      note_other_files(each);
      if (has_all_sizes && !reaches_callers)
        drop_first_contents(each, sizes.varying);
    }
    llvm::stable_sort(made_.findings, [](const auto &a, const auto &b) { return a.where < b.where; });
    llvm::stable_sort(made_.insertions, [](const insertion &a, const insertion &b) { return a.offset < b.offset; });
    return std::move(made_);
  }

private:
  void note(llvm::StringRef rule, severity level, unsigned offset, const llvm::Twine &message) {
    made_.findings.push_back(code_.finding(rule, level, offset, message));
  }

  void ask_for_inlining(const function &own) {
    bool has_choice = false;
    for_each_statement(own.body, [&](const statement &each) {
      if (!each.value || each.value->dotted_name() != "coder.inline")
        return;
      has_choice = true;
      const llvm::ArrayRef<expression> given = each.value->arguments();
      if (!given.empty() && given[0].kind == form::text && !given[0].text.contains_insensitive("always"))
        note("not-inlined", severity::violated, each.begin,
             "this lets the generator emit `" + own.name + "` as a separate function; make it 'always'");
    });
    if (has_choice || own.body.empty())
      return;
    made_.insertions.push_back(inline_insertion(code_.text, own));
    if (is_written_)
      note("inline", severity::note, own.begin, "`" + own.name + "` gets coder.inline('always')");
    else
      note("not-inlined", severity::violated, own.begin,
           "the generator may emit `" + own.name + "` as a separate function; -o adds coder.inline('always')");
  }

  void note_other_files(const function &own) {
    for_each_expression(own.body, [&](const expression &each) {
      const llvm::StringRef name = each.kind == form::name ? builtin_called(each, own, all_) : "";
      if (name.empty() || !outside_names_.insert(name).second)
        return;
      llvm::SmallString<256> path(llvm::sys::path::parent_path(code_.file));
      llvm::sys::path::append(path, name + ".m");
      if (llvm::sys::fs::is_regular_file(path))
        note("other-file", severity::note, each.begin,
             "`" + name + "` is in a file of its own, which is not read here; run `sheath model` on that too");
    });
  }

  void drop_first_contents(const function &own, const std::set<const expression *> &varying) {
    const std::set<const expression *> proved = overwritten_arrays(own, all_);
    for_each_statement(own.body, [&](const statement &each) {
      const expression *made = constructor_in(each, own, all_);
      if (made == nullptr)
        return;
      const std::string name = "`" + each.targets[0].text.str() + "`";
      if (made != &*each.value && !proved.contains(made))
        note("unproved-nullcopy", severity::note, each.begin,
             name + " has coder.nullcopy already, but is not proved to be wholly written before it is read");
      if (made != &*each.value || !proved.contains(made) || varying.contains(made))
        return;
      const std::string reason = name + " is wholly written before it is read";
      made_.insertions.push_back({made->begin, "coder.nullcopy(", reason});
      made_.insertions.push_back({made->end, ")", reason});
      note("nullcopy", severity::note, each.begin,
           reason + (is_written_ ? ", and gets" : "; -o adds") + " coder.nullcopy");
    });
  }

  const script &code_;
  const program &all_;
  bool is_written_;
  preparation made_;
  llvm::StringSet<> outside_names_;
};

} // namespace

llvm::Expected<preparation> prepare(const script &code, const llvm::StringSet<> &constants, bool is_written) {
  llvm::Expected<program> all = parse(code);
  if (!all)
    return all.takeError();
  return preparer(code, *all, is_written).run(constants);
}

std::string with_insertions(llvm::StringRef text, llvm::ArrayRef<insertion> insertions) {
  std::string changed;
  unsigned done = 0;
  for (const insertion &each : insertions)
    changed += text.slice(std::exchange(done, each.offset), each.offset).str() + each.text;
  return changed + text.substr(done).str();
}

} // namespace sheath::rewrite::model
