#include "rewrite/contracts.hpp"

#include "frontend/contract/specification.hpp"
#include "frontend/contract/statements.hpp"

namespace sheath::rewrite {
namespace {

namespace contract = frontend::contract;

bool has_annotations(const tree &program) {
  return llvm::any_of(program.files, [](const auto &each) {
    const llvm::StringRef text = each.second.text;
    return (text.contains("/*@") || text.contains("//@")) && !annotations_in(token_list(each.second.text)).empty();
  });
}

/// The clauses that a proof would read, each by its line in the input and by what it belongs to.
struct inventory {
  using entry = std::tuple<report::location, contract::role, bool, bool>; ///< then: of a barrier, on the host
  std::map<entry, report::location> clauses;
  bool has_host_claims = false;
};

llvm::Expected<inventory> inventory_of(const tree &program) {
  inventory found;
  for (const frontend::source &input : program.sources) {
    llvm::Expected<ir::program> compiled = contract::compile(input, program.overlay());
    if (!compiled)
      return compiled.takeError();
    const contract::specification file =
        contract::specification_of(*compiled->module).value_or(contract::specification{});
    found.has_host_claims |= !file.host_claims.empty();
    for (const auto [index, each] : llvm::enumerate(file.clauses)) {
      const report::location origin = program.in_input(each.where);
      const bool is_on_host = llvm::any_of(file.host_claims, [&](const contract::host_claim &claim) {
        return claim.first_clause <= index && index < claim.end_clause;
      });
      found.clauses[{{origin.file, origin.line}, each.is, each.is_of_barrier, is_on_host}] = origin;
    }
  }
  return found;
}

llvm::Expected<changes> compare(const inventory &before, const tree &program) {
  constexpr const char *rule = "rewrite.contract";
  llvm::Expected<inventory> after = inventory_of(program);
  if (!after) {
    std::vector<report::finding> errors = report::findings_of(after.takeError());
    for (report::finding &each : errors) {
      each.rule = rule;
      each.message = "this contract cannot be carried over; say it in terms of numbers and pointers: " + each.message;
    }
    return report::failure(std::move(errors));
  }
  changes notes;
  for (const auto &[clause, where] : before.clauses)
    if (!after->clauses.contains(clause))
      notes.findings.push_back(
          {rule, report::severity::note,
           "this clause is copied, but cannot be proved in the result, because no launch there runs its code", where});
  return notes;
}

} // namespace

std::vector<annotation> annotations_in(const token_list &tokens) {
  std::vector<annotation> found;
  for (const token &comment : tokens.comments()) {
    const std::size_t next = tokens.at(comment.begin);
    const bool follows = !found.empty() && found.back().next_token == next;
    if (!contract::is_contract(comment.text) &&
        !(follows && comment.text.starts_with("//@") && !contract::is_complete(found.back().words)))
      continue;
    if (!follows)
      found.push_back({comment.begin, next});
    contract::read_comment(comment.text, comment.begin, found.back().words);
  }
  return found;
}

bool is_annotated(const token_list &tokens, const span &code) {
  std::size_t first = tokens.at(code.begin);
  while (first > 0 && tokens[first - 1].directive == 0 && !llvm::is_contained({";", "{", "}"}, tokens[first - 1].text))
    --first;
  return llvm::any_of(annotations_in(tokens),
                      [&](const annotation &each) { return each.next_token >= first && each.begin < code.end; });
}

contracts contracts_in(const tree &program) {
  if (!has_annotations(program))
    return contracts::none;
  const std::optional<inventory> found = llvm::expectedToOptional(inventory_of(program));
  return !found || found->has_host_claims ? contracts::on_host : contracts::of_kernels;
}

void keep_contracts_in_place(const std::string &text, std::vector<edit> &edits) {
  if (!llvm::StringRef(text).contains("/*@") && !llvm::StringRef(text).contains("//@"))
    return;
  const token_list tokens(text);
  for (const annotation &each : annotations_in(tokens)) {
    const unsigned start = tokens[each.next_token].begin;
    const llvm::StringRef statement = llvm::StringRef(text).drop_front(start).split('{').first.split(';').first;
    const bool may_start_body = each.next_token > 0 && tokens[each.next_token - 1] == "{" &&
                                !statement.contains("parallel_for") && !statement.contains("single_task");
    const auto is_of_next = [](const contract::word &one) {
      return one.is_any(
          {"requires", "ensures", "context", "loop_invariant", "kernel_requires", "kernel_ensures", "kernel_context"});
    };
    if (llvm::none_of(each.words, is_of_next) || (may_start_body && !llvm::is_contained(each.words, "loop_invariant")))
      continue;
    for (std::size_t index = 0; index < edits.size(); ++index) {
      const std::string *lines =
          edits[index].text.empty() ? nullptr : std::get_if<std::string>(&edits[index].text.front());
      if (edits[index].where.begin != start || lines == nullptr || lines->starts_with("/*@") ||
          !llvm::StringRef(*lines).rtrim(" \t").ends_with("\n") ||
          (edits[index].where.end != start && edits[index].text.size() == 1))
        continue;
      edit moved{{edits[index].where.file, each.begin, each.begin}, {*lines}, edits[index].reason};
      edits[index].text.erase(edits[index].text.begin());
      edits.insert(edits.begin() + index++, std::move(moved));
    }
  }
}

std::vector<pass> carrying_contracts(std::vector<pass> passes) {
  const auto before = std::make_shared<std::optional<inventory>>();
  passes.insert(passes.begin(), [=](const tree &program) -> llvm::Expected<changes> {
    if (!has_annotations(program))
      return changes{};
    llvm::Expected<inventory> found = inventory_of(program);
    if (found) {
      *before = std::move(*found);
      return changes{};
    }
    const report::finding error = report::findings_of(found.takeError()).front();
    return changes{.findings = {{"rewrite.contract", report::severity::note,
                                 "the contracts are copied as they are, because they cannot be read: " + error.message,
                                 error.where}}};
  });
  passes.emplace_back([=](const tree &program) { return *before ? compare(**before, program) : changes{}; });
  return passes;
}

} // namespace sheath::rewrite
