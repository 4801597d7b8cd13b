// The facts behind the verdict: kernels, memory, the rewriters' notes, tools and inputs.
#include "frontend/contract/specification.hpp"
#include "harden/page/parts.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace sheath::harden::page {
namespace {

markup bytes(std::optional<std::uint64_t> count) {
  return styled("div", "number", count ? grouped(*count) : "no known bound");
}

markup codes(llvm::ArrayRef<std::string> texts) {
  return list(llvm::map_to_vector(texts, [](const std::string &text) { return element("code", text); }));
}

markup remaining_checks(const rules::kernel_facts &known, const places &at) {
  llvm::SmallVector<markup> items;
  for (const std::string &condition : known.launch_checks)
    items.push_back("at the launch: " + element("code", condition));
  for (const report::location &where : known.checked)
    items.push_back("as it runs: " + at.link(where));
  for (const report::location &where : known.unguarded)
    items.push_back(element("strong", "unguarded: ") + at.link(where));
  constexpr std::size_t most_unfolded = 3;
  if (items.size() <= most_unfolded || !known.unguarded.empty())
    return list(items);
  return element("details", element("summary", grouped(known.launch_checks.size()) + " at the launch, " +
                                                   grouped(known.checked.size()) + " as it runs") +
                                list(items));
}

markup loops(const rules::kernel_facts &known, const places &at) {
  return list(llvm::map_to_vector(known.loops, [&](const rules::loop_bound &loop) {
    return at.link(loop.where) + " " +
           (loop.rounds ? "≤\u00a0" + grouped(*loop.rounds) : element("strong", "no bound"));
  }));
}

markup fact_table(llvm::StringRef name, llvm::StringRef value, const facts &all) {
  table_rows rows;
  for (const auto &[left, right] : all)
    rows.push_back({left, styled("code", "long", right)});
  return rows.empty() ? markup() : table({name, value}, rows);
}

markup contracts(const evidence &shown, const places &at) {
  table_rows verdicts, clauses;
  for (const verify::kernel_result &each : shown.checked.proofs.kernels)
    if (each.contract)
      verdicts.push_back({element("div", styled("code", "long", each.name)) + at.link(each.where),
                          badge(name_of(*each.contract)),
                          {}});
  for (const report::finding &each : shown.checked.proofs.findings)
    if (each.rule == "verify.contract" && each.level == report::severity::note)
      verdicts.push_back({element("div", "The host code") + at.link(each.where), badge("proved"), each.message});
  std::map<report::location, std::string> written;
  for (const ir::program &each : shown.checked.programs)
    if (const auto file = each.module != nullptr ? frontend::contract::specification_of(*each.module) : std::nullopt)
      for (const frontend::contract::clause &clause : file->clauses)
        written[portable_place(clause.where, shown.output)] = clause.keyword + ' ' + clause.text;
  for (const auto &[where, text] : written)
    clauses.push_back({at.link(where), styled("code", "long", text)});
  if (clauses.empty())
    return {};
  return element("h3", "Contracts") + element("p", "The verdicts are those of the hardened source.") +
         table({"Of", "Contract", "Remark"}, verdicts) + table({"Place", "Clause"}, clauses);
}

} // namespace

markup kernels(const evidence &shown, const places &at) {
  table_rows rows;
  for (const auto [proof, known] : llvm::zip_equal(shown.checked.proofs.kernels, shown.checked.kernels))
    rows.push_back({element("div", styled("code", "long", proof.name)) + at.link(proof.where),
                    badge(name_of(proof.race)), badge(name_of(proof.divergence)), badge(name_of(proof.bounds)),
                    codes(proof.assumes), remaining_checks(known, at), loops(known, at), bytes(known.local_bytes),
                    bytes(known.private_bytes)});
  if (rows.empty())
    return element("p", "The program has no kernel.");
  return element("p",
                 "A proof covers every launch that the program can make, under the assumptions beside it. The "
                 "checks are those that sheath++ adds, since it sees a kernel without its launches. A loop's bound "
                 "and the private bytes are for one work-item, and the local bytes for one group.") +
         table({"Kernel", "No race", "Uniform barriers", "In bounds", "Assumptions", "Remaining checks", "Loop bounds",
                "Local bytes", "Private bytes"},
               rows) +
         contracts(shown, at);
}

markup memory(const evidence &shown, const places &at) {
  const rules::memory_budget &budget = shown.checked.memory;
  table_rows rows;
  for (const rules::allocation &each : budget.allocations)
    rows.push_back({element("code", each.name), each.kind, at.link(each.where), bytes(each.bytes)});
  rows.push_back({element("strong", "Total"), {}, {}, element("strong", bytes(budget.total))});
  if (budget.limit)
    rows.push_back({element("strong", "Allowed"), {}, {}, element("strong", bytes(budget.limit))});
  return styled("div", "narrow", table({"Allocation", "Kind", "Place", "Bytes"}, rows));
}

markup changes(const evidence &shown, const places &at) {
  std::map<llvm::StringRef, std::vector<markup>> by_kind;
  for (const report::finding &note : shown.notes)
    by_kind[note.rule].push_back(at.link(note.where, side::input) + " " + note.message);
  markup all = element("p", by_kind.empty() ? "The rewriters made no note."
                                            : "What the rewriters did beyond translating, and what they left alone.");
  for (const auto &[kind, notes] : by_kind)
    all += element("details",
                   element("summary", element("code", kind) + " " + counted(notes.size(), "note")) + list(notes));
  return all;
}

markup provenance(const evidence &shown) {
  facts test_inputs;
  for (const test_run &run : shown.test.runs)
    for (const auto &[name, digest] : run.input_digests)
      if (!llvm::is_contained(test_inputs, std::pair(name, digest)))
        test_inputs.emplace_back(name, digest);
  return styled("div", "narrow",
                fact_table("Tool", "Version", shown.tools) + fact_table("Setting", "Value", shown.settings) +
                    fact_table("Input", "SHA-256", shown.input_digests) +
                    fact_table("Input of the test", "SHA-256", test_inputs) +
                    fact_table("Output", "SHA-256", shown.output_digests));
}

} // namespace sheath::harden::page
