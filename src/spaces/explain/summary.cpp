// An explanation as text and as JSON.
#include "spaces/explain.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::spaces {
namespace {

std::string text_of(const typed_name &each) {
  return (each.name.empty() ? "" : each.name + ": ") + llvm::join(each.spaces, " | ");
}

std::string text_of(const std::vector<typed_name> &all) {
  return llvm::join(llvm::map_range(all, [](const typed_name &each) { return text_of(each); }), ", ");
}

std::string text_of(const signature &written) {
  std::string text = "(" + text_of(written.parameters) + ")";
  if (!written.results.empty())
    text += " -> " +
            (written.results.front().name.empty() ? text_of(written.results) : "{" + text_of(written.results) + "}");
  return written.stores.empty() ? text : text + " sets " + text_of(written.stores);
}

llvm::json::Object to_json(const typed_name &each) {
  return llvm::json::Object{{"name", report::json_text(each.name)}, {"spaces", llvm::json::Array(each.spaces)}};
}

llvm::json::Object to_json(const signature &written, const std::string &name) {
  const auto list = [](const std::vector<typed_name> &all) {
    llvm::json::Array entries;
    for (const typed_name &each : all)
      entries.push_back(to_json(each));
    return entries;
  };
  return llvm::json::Object{{"signature", report::json_text(name + text_of(written))},
                            {"parameters", list(written.parameters)},
                            {"results", list(written.results)},
                            {"stores", list(written.stores)}};
}

llvm::json::Object to_json(const explained_function &function) {
  llvm::json::Object entry = to_json(function.principal, function.name);
  entry["name"] = report::json_text(function.name);
  entry["file"] = report::json_text(function.where.file);
  entry["line"] = function.where.line;
  llvm::json::Array instances, variants;
  for (const signature &each : function.instances)
    instances.push_back(to_json(each, function.name));
  for (const auto &[line, variable] : function.variants) {
    llvm::json::Object variant = to_json(variable);
    variant["line"] = line;
    variants.push_back(std::move(variant));
  }
  entry["instances"] = std::move(instances);
  entry["variants"] = std::move(variants);
  return entry;
}

void print(const explained_function &function, llvm::raw_ostream &out) {
  out << function.where.file << ':' << function.where.line << ": " << (function.is_kernel ? "kernel " : "")
      << function.name << text_of(function.principal) << '\n';
  for (const signature &each : function.instances)
    out << "  called as " << text_of(each) << '\n';
  for (const auto &[line, variable] : function.variants)
    out << "  variant " << text_of(variable) << " (line " << line << ")\n";
}

/// In the order of their places. A function of a header that several files use comes once.
std::vector<explained_function> merged(std::vector<explained_function> functions) {
  std::map<std::tuple<report::location, std::string, signature>, explained_function> sorted;
  for (explained_function &each : functions) {
    explained_function &kept = sorted.try_emplace({each.where, each.name, each.principal}, each).first->second;
    kept.instances.merge(each.instances);
    kept.variants.merge(each.variants);
  }
  const auto all = llvm::make_second_range(sorted);
  return {all.begin(), all.end()};
}

} // namespace

report::result to_report(explanation found) {
  const auto key = [](const report::finding &each) { return std::tie(each.where.file, each.where.line, each.message); };
  std::ranges::stable_sort(found.findings, {}, key);
  const auto repeats = std::ranges::unique(found.findings, {}, key);
  found.findings.erase(repeats.begin(), repeats.end());

  report::result outcome{std::move(found.findings)};
  llvm::raw_string_ostream text(outcome.summary);
  llvm::json::Array kernels, functions;
  for (const explained_function &each : merged(std::move(found.functions))) {
    print(each, text);
    (each.is_kernel ? kernels : functions).push_back(to_json(each));
  }
  text << "accesses with one space: " << found.resolved << " of " << found.accesses << '\n';
  outcome.details = llvm::json::Object{{"kernels", std::move(kernels)},
                                       {"functions", std::move(functions)},
                                       {"accesses", found.accesses},
                                       {"resolved", found.resolved}};
  return outcome;
}

} // namespace sheath::spaces
