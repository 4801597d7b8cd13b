#include "rewrite/emit_contracts.hpp"

#include "frontend/contract/marks.hpp"
#include "frontend/contract/specification.hpp"
#include "frontend/contract/words.hpp"
#include "rewrite/output.hpp"
#include "rewrite/tokens.hpp"
#include "rewrite/trial.hpp"
#include "verify/written/permissions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>

namespace sheath::rewrite {
namespace {

namespace contract = frontend::contract;
using verify::written::clause;

constexpr const char *reason = "the permissions that were inferred are written out";

/// The permissions to one buffer in one kernel, with the place of each clause.
struct proposal {
  std::string kernel, buffer;
  report::location where;
  std::vector<std::pair<span, std::string>> clauses;
};

/// Before the statement or the declaration at a place; for a lambda or a function object, first in its body.
std::optional<span> place_for(const tree &program, const clause &wanted, bool is_sycl) {
  const auto found = program.files.find(absolute_path(wanted.where.file));
  if (found == program.files.end() || wanted.where.line == 0)
    return std::nullopt;
  const std::string &text = found->second.text;
  std::size_t offset = 0;
  for (unsigned line = 1; line < wanted.where.line; ++line)
    offset = text.find('\n', offset) + 1;
  const token_list tokens(text);
  std::size_t index = tokens.at(offset + std::max(wanted.where.column, 1U) - 1);
  if (wanted.of == clause::owner::kernel && is_sycl) {
    while (index < tokens.size() && tokens[index] != "[" && tokens[index] != "operator")
      ++index;
    while (index < tokens.size() && tokens[index] != "{")
      index = (tokens[index] == "[" || tokens[index] == "(" ? tokens.closing(index).value_or(index) : index) + 1;
    ++index;
  } else if (wanted.of != clause::owner::loop) {
    const auto ends_other = [&](const token &each) {
      return each.directive != 0 || llvm::is_contained({";", "{", "}", "else"}, each.text) ||
             (each == ")" && wanted.of == clause::owner::barrier);
    };
    while (index > 0 && !ends_other(tokens[index - 1]))
      --index;
  }
  if (index >= tokens.size() || tokens[index].directive != 0)
    return std::nullopt;
  return span{found->first, tokens[index].begin, tokens[index].begin};
}

/// Whether a clause of the kernel gives a permission to a buffer.
bool has_permission(const contract::specification &contracts, const ir::kernel &marked, llvm::StringRef buffer) {
  return llvm::any_of(llvm::instructions(*marked.function), [&](const llvm::Instruction &each) {
    if (contract::mark_of(each) != contract::mark::clause)
      return false;
    const std::string text = contracts.clauses[contract::index_of(llvm::cast<llvm::CallBase>(each))].text;
    contract::code words;
    contract::read_comment("//@" + text, 0, words);
    for (contract::words rest = words; rest.size() > 2; rest = rest.drop_front())
      if (rest[0].is_any({"Perm", "PointsTo", "Value", "\\pointer", "\\pointer_index"}) &&
          llvm::is_contained(rest.drop_front().drop_until(std::mem_fn(&contract::word::is_name)).take_front(),
                             buffer.split('.').first))
        return true;
    return false;
  });
}

class emitter {
public:
  emitter(tree program, const verify::request &wanted) : input_(std::move(program)), wanted_(wanted) {}

  std::vector<report::finding> notes;

  void propose(const ir::program &compiled, const verify::results &found) {
    const std::optional<contract::specification> contracts = contract::specification_of(*compiled.module);
    for (const ir::kernel &kernel : compiled.kernels) {
      const auto is_proved = [&](const verify::kernel_result &each) {
        return each.name == kernel.name && worst_of(each) == verify::verdict::proved;
      };
      const ir::kernel *marked = contracts ? contracts->marked(kernel) : nullptr;
      if (llvm::none_of(found.kernels, is_proved) || !done_.insert(kernel.where).second)
        continue;
      // A contract in the lambda would take the place of that of the function which it calls.
      const bool is_migrated = marked != nullptr &&
                               llvm::any_of(contracts->functions, std::mem_fn(&contract::function::takes_item)) &&
                               std::ranges::count(contracts->functions, kernel.where, &contract::function::where) == 0;
      for (const verify::written::permissions &each : verify::written::propose_permissions(kernel)) {
        if (marked != nullptr && has_permission(*contracts, *marked, each.buffer))
          continue;
        proposal made{kernel.name, each.buffer, kernel.where, {}};
        for (const clause &one : each.clauses)
          if (const std::optional<span> place = place_for(input_, one, kernel.closure_size != 0))
            made.clauses.emplace_back(*place, one.text);
        if (is_migrated || made.clauses.empty() || made.clauses.size() != each.clauses.size())
          leave_out(made, "they cannot be written in terms of its parameters, ids and loop variables");
        else
          proposals_.push_back(std::move(made));
      }
    }
  }

  /// All at once if they verify so, and otherwise one after another.
  tree write(const verify::results &before) {
    if (std::optional<tree> all = verified(proposals_, before))
      return std::move(*all);
    tree best = input_;
    std::vector<proposal> kept;
    for (const proposal &each : proposals_) {
      kept.push_back(each);
      if (std::optional<tree> more = verified(kept, before)) {
        best = std::move(*more);
      } else {
        kept.pop_back();
        leave_out(each, "they are not proved as written");
      }
    }
    return best;
  }

private:
  void leave_out(const proposal &which, const std::string &why) {
    notes.push_back(
        {"verify.still-inferred", report::severity::note,
         "the permissions of '" + which.kernel + "' to '" + which.buffer + "' stay inferred, because " + why,
         which.where});
  }

  std::optional<tree> verified(llvm::ArrayRef<proposal> chosen, const verify::results &before) const {
    std::map<span, std::vector<std::string>> clauses;
    for (const proposal &each : chosen)
      for (const auto &[place, text] : each.clauses)
        clauses[place].push_back(text);
    std::vector<edit> edits;
    for (const auto &[place, texts] : clauses) {
      const std::string line_end = '\n' + indentation_at(input_.files.at(place.file).text, place.begin);
      edits.push_back({place, {"/*@ " + llvm::join(texts, line_end + "    ") + " @*/" + line_end}, reason});
    }
    std::optional<tree> result = llvm::expectedToOptional(with_edits(input_, edits));
    if (!result || edits.empty())
      return result;
    const std::optional<verify::results> after =
        llvm::expectedToOptional(verify::verify_sources(result->sources, result->overlay(), wanted_));
    const auto is_no_worse = [](const verify::kernel_result &now, const verify::kernel_result &then) {
      return worst_of(now) <= worst_of(then);
    };
    const bool holds = after && llvm::equal(after->kernels, before.kernels, is_no_worse) &&
                       report::exit_status(after->findings) == report::exit_status(before.findings);
    return holds ? result : std::nullopt;
  }

  const tree input_;
  const verify::request &wanted_;
  std::vector<proposal> proposals_;
  std::set<report::location> done_; ///< the instances of a template have one text
};

} // namespace

llvm::Expected<report::result> emit_contracts(const std::vector<frontend::source> &sources,
                                              const verify::request &wanted, const std::string &directory) {
  llvm::Expected<verify::results> found = verify::verify_sources(sources, {}, wanted);
  if (!found)
    return found.takeError();
  report::result outcome = verify::to_report(*found);
  if (llvm::any_of(outcome.findings,
                   [](const report::finding &each) { return each.level >= report::severity::refused; }))
    return outcome;
  llvm::Expected<tree> input = read_tree(sources);
  if (!input)
    return input.takeError();
  emitter writer(*input, wanted);
  for (const frontend::source &each : input->sources) {
    llvm::Expected<ir::program> compiled = contract::compile(each);
    if (!compiled)
      return compiled.takeError();
    writer.propose(*compiled, *found);
  }
  const tree result = writer.write(*found);
  llvm::append_range(outcome.findings, writer.notes);
  if (!directory.empty()) {
    if (llvm::Error error = write_tree_alone(result, directory))
      return error;
    outcome.summary += summary_of(result, directory);
    return outcome;
  }
  if (report::exit_status(outcome.findings) != 0)
    return outcome;
  outcome.findings.clear(); // the text alone is printed, so that it can be saved
  llvm::json::Object texts;
  for (const auto &[path, each] : result.files)
    if (each.text != input->files.at(path).text || (result.sources.size() == 1 && path == result.sources[0].path)) {
      outcome.summary = each.text;
      texts[result.relative(path)] = report::json_text(each.text);
    }
  if (texts.size() > 1)
    return report::refusal("usage", "the contracts go into several files; name a folder for them with -o");
  for (const report::finding &each : writer.notes)
    outcome.summary += "// Note: " + each.message + ".\n";
  outcome.details["files"] = std::move(texts);
  return outcome;
}

} // namespace sheath::rewrite
