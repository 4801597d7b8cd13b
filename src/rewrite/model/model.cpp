#include "rewrite/model/model.hpp"

#include "rewrite/model/archive.hpp"
#include "rewrite/model/charts.hpp"
#include "rewrite/model/configuration.hpp"
#include "rewrite/model/prepare.hpp"
#include "rewrite/output.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace sheath::rewrite::model {
namespace {

struct outcome {
  file copy{};
  std::vector<report::finding> findings{};
  llvm::json::Array blocks{};
  unsigned functions = 0;
};

std::vector<line_origin> origins_of(llvm::StringRef text, llvm::ArrayRef<insertion> insertions) {
  std::vector<line_origin> lines{{.line = 1}};
  const insertion *next = insertions.begin();
  for (unsigned offset = 0; offset <= text.size(); ++offset) {
    for (; next != insertions.end() && next->offset == offset; ++next) {
      lines.back().reasons.insert(next->reason);
      if (next->text.ends_with('\n'))
        lines.push_back({lines.back().line});
    }
    if (text.substr(offset).starts_with("\n"))
      lines.push_back({lines.back().line + 1});
  }
  return lines;
}

llvm::Expected<outcome> prepare_function(const std::string &path, llvm::StringRef text, bool is_written) {
  llvm::Expected<preparation> made = prepare({.file = path, .text = text.str()}, {}, is_written);
  if (!made)
    return made.takeError();
  return outcome{.copy = {.text = with_insertions(text, made->insertions), .lines = origins_of(text, made->insertions)},
                 .findings = std::move(made->findings),
                 .functions = made->functions};
}

/// Adds a block's findings, its errors too, and gives its insertions as places in its part of the archive.
std::vector<insertion> prepare_block(const chart &each, bool is_written, outcome &all) {
  all.blocks.push_back(report::json_text(each.code.block));
  for (const std::string &name : each.varying_data)
    all.findings.push_back(each.code.finding(
        "variable-size", report::severity::violated, 0,
        "`" + name + "` is declared to vary in size, and may become an emxArray; clear its `Variable size` box"));
  llvm::Expected<preparation> made = prepare(each.code, each.constants, is_written);
  if (!made) {
    llvm::append_range(all.findings, report::findings_of(made.takeError()));
    return {};
  }
  llvm::append_range(all.findings, made->findings);
  all.functions += made->functions;
  for (insertion &moved : made->insertions)
    moved.offset = each.offsets[moved.offset];
  return std::move(made->insertions);
}

llvm::Expected<outcome> prepare_simulink(const std::string &path, llvm::StringRef archive, bool is_written) {
  llvm::Expected<archive_parts> parts = read_parts(path, archive);
  if (!parts)
    return parts.takeError();
  outcome all;
  archive_parts changed;
  for (const auto &[name, xml] : *parts) {
    if (!llvm::StringRef(name).contains("stateflow") && !llvm::StringRef(xml).contains("EML_CHART"))
      continue;
    llvm::Expected<std::vector<chart>> charts = charts_in(path, name, xml);
    if (!charts)
      return charts.takeError();
    std::vector<insertion> insertions;
    for (const chart &each : *charts)
      llvm::append_range(insertions, prepare_block(each, is_written, all));
    llvm::stable_sort(insertions, [](const insertion &a, const insertion &b) { return a.offset < b.offset; });
    if (is_written && !insertions.empty())
      changed[name] = with_insertions(xml, insertions);
  }
  if (report::exit_status(all.findings) == 2) {
    llvm::erase_if(all.findings, [](const report::finding &each) { return each.level < report::severity::refused; });
    return report::failure(std::move(all.findings));
  }
  if (llvm::Error error = replace_parts(path, archive, changed).moveInto(all.copy.text))
    return error;
  all.copy.lines.resize(all.copy.text.ends_with('\n') ? 1 : 0); // an archive has no lines to map
  return all;
}

llvm::Error write(const std::string &path, file copy, bool is_simulink, const std::string &directory) {
  copy.input = absolute_path(path);
  const llvm::StringRef name = llvm::sys::path::filename(path);
  tree written{.root = llvm::sys::path::parent_path(copy.input).str()};
  written.files[absolute_path(configuration_name(name), written.root)] = {.text = configuration_for(name, is_simulink)};
  written.files[absolute_path(name, written.root)] = std::move(copy);
  return write_tree_alone(written, directory);
}

std::string counted(std::size_t count, llvm::StringRef noun) {
  return llvm::formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

report::result to_report(outcome made, bool is_simulink) {
  const auto obstacles = llvm::count_if(
      made.findings, [](const report::finding &each) { return each.level == report::severity::violated; });
  const std::string blocks = is_simulink ? " in " + counted(made.blocks.size(), "MATLAB Function block") : "";
  return {std::move(made.findings),
          counted(made.functions, "function") + blocks + ": " + counted(obstacles, "obstacle") +
              " to static, inlined code\n",
          llvm::json::Object{{"functions", made.functions}, {"blocks", std::move(made.blocks)}}};
}

} // namespace

llvm::Expected<report::result> prepare_file(const std::string &path, const std::optional<std::string> &directory) {
  const bool is_simulink = llvm::sys::path::extension(path).equals_insensitive(".slx");
  if (!is_simulink && !llvm::sys::path::extension(path).equals_insensitive(".m"))
    return report::refusal("usage", "name a MATLAB function (.m) or a Simulink model (.slx); save an .mdl as .slx",
                           {path});
  if (!llvm::sys::fs::is_regular_file(path))
    return report::refusal("input.unreadable", "there is no such file", {path});
  const auto contents = llvm::MemoryBuffer::getFile(path);
  if (!contents)
    return report::refusal("input.unreadable", "cannot read this file: " + contents.getError().message(), {path});
  llvm::Expected<outcome> made =
      (is_simulink ? prepare_simulink : prepare_function)(path, (*contents)->getBuffer(), directory.has_value());
  if (!made)
    return made.takeError();
  if (directory)
    if (llvm::Error error = write(path, std::move(made->copy), is_simulink, *directory))
      return error;

  report::result said = to_report(std::move(*made), is_simulink);
  if (directory) {
    const llvm::StringRef name = llvm::sys::path::filename(path);
    said.summary +=
        llvm::formatv("Wrote {0}: {1}, and {2} to run in MATLAB.\n", *directory, name, configuration_name(name));
    said.details["output"] = report::json_text(*directory);
  }
  return said;
}

} // namespace sheath::rewrite::model
