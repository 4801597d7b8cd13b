// The record of a back-to-back test, as JSON and as text.
#include "harden/test/test.hpp"

#include "report/render.hpp"

#include <llvm/ADT/STLExtras.h>

namespace sheath::harden {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using report::json_text;

llvm::json::Value to_json(const test_run &run) {
  Array inputs, outputs;
  for (const auto &[path, digest] : run.input_digests)
    inputs.push_back(Object{{"file", json_text(path)}, {"sha256", digest}});
  for (const tested_output &each : run.outputs)
    outputs.push_back(
        Object{{"name", json_text(each.name)}, {"result", name_of(each.is)}, {"detail", json_text(each.detail)}});
  return Object{
      {"arguments", json_text(run.command_line)}, {"inputs", std::move(inputs)}, {"outputs", std::move(outputs)}};
}

} // namespace

llvm::StringRef name_of(agreement outcome) {
  constexpr llvm::StringRef names[] = {"identical", "within tolerance", "varies", "differs"};
  return names[static_cast<int>(outcome)];
}

llvm::json::Value to_json(const test_record &record) {
  if (record.runs.empty())
    return nullptr;
  return Object{{"original", record.original},
                {"device", json_text(record.device)},
                {"relative_tolerance", record.asked.relative_tolerance},
                {"absolute_tolerance", record.asked.absolute_tolerance},
                {"ignored", Array(llvm::map_range(record.asked.ignored, json_text))},
                {"arrays", Array(llvm::map_range(record.asked.arrays, json_text))},
                {"runs", Array(llvm::map_range(record.runs, [](const test_run &run) { return to_json(run); }))}};
}

std::string summary_of(const test_record &record) {
  std::string text;
  for (const test_run &run : record.runs)
    text += "Back to back with the original, " + record.original + ", on '" + run.command_line +
            "': " + name_of(run.worst()).str() + "\n";
  return text;
}

} // namespace sheath::harden
