#include "verify/result_files.hpp"

#include "frontend/kept.hpp"
#include "host/symbols.hpp"
#include "report/digest.hpp"
#include "report/files.hpp"
#include "report/stored_json.hpp"
#include "verify/parts.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Parallel.h>

namespace sheath::verify {

namespace json = llvm::json;

static bool fromJSON(const json::Value &value, verdict &out, json::Path path) {
  return report::read_named(value, {verdict::proved, verdict::unknown, verdict::violated}, out, path);
}

static bool fromJSON(const json::Value &value, kernel_result &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return report::read_place(in, out.where) && in.map("name", out.name) && in.map("race", out.race) &&
         in.map("divergence", out.divergence) && in.map("bounds", out.bounds) && in.map("assumes", out.assumes) &&
         in.map("findings", out.findings) && in.mapOptional("explanation", out.explanation) &&
         (value.getAsObject()->getString("contract") == "none" || in.map("contract", out.contract));
}

namespace {

namespace fs = llvm::sys::fs;

constexpr report::stored_format format{"result", 1};

struct result_file {
  std::string source{};
  std::string sha256{};
  std::string run{};           ///< a digest of the files that were verified together
  std::uint64_t run_files = 0; ///< their number
  results found{};
  std::vector<std::string> closed{};            ///< the symbols of this file whose every use the proofs rely on seeing
  std::vector<report::related_place> foreign{}; ///< uses of what no file of the run defines; each message is a symbol
};

/// Empty if the file cannot be read.
std::string digest_of(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? report::digest((*file)->getBuffer()) : "";
}

/// Machines keep the project in different places.
std::string portable(llvm::StringRef path) { return report::path_from(report::current_folder(), path); }

void make_portable(llvm::MutableArrayRef<report::finding> findings) {
  for (report::finding &each : findings) {
    each.where.file = portable(each.where.file);
    for (report::related_place &other : each.related)
      other.where.file = portable(other.where.file);
  }
}

json::Object to_json(result_file file) {
  make_portable(file.found.findings);
  for (kernel_result &each : file.found.kernels) {
    each.where.file = portable(each.where.file);
    make_portable(each.findings);
  }
  json::Array findings, uses;
  for (const report::finding &each : file.found.findings)
    findings.push_back(report::to_json(each));
  for (const auto &[where, symbol] : file.foreign)
    uses.push_back(json::Object{{"message", report::json_text(symbol)},
                                {"file", report::json_text(portable(where.file))},
                                {"line", where.line},
                                {"column", where.column}});
  json::Object members = to_report(file.found).details;
  members["source"] = report::json_text(file.source);
  members["sha256"] = file.sha256;
  members["findings"] = std::move(findings);
  members["run"] = file.run;
  members["run_files"] = file.run_files;
  members["closed"] = file.closed;
  members["foreign"] = std::move(uses);
  return members;
}

llvm::Expected<result_file> read(const std::string &path) {
  result_file file;
  if (llvm::Error error = report::read_stored(path, format, [&](json::ObjectMapper &in) {
        return in.map("source", file.source) && in.map("sha256", file.sha256) &&
               in.map("kernels", file.found.kernels) && in.map("findings", file.found.findings) &&
               in.map("run", file.run) && in.map("run_files", file.run_files) && in.map("closed", file.closed) &&
               in.map("foreign", file.foreign);
      }))
    return error;
  return file;
}

llvm::Expected<std::set<std::string>> files_in(llvm::ArrayRef<std::string> paths) {
  std::set<std::string> files;
  for (const std::string &path : paths) {
    if (!fs::is_directory(path)) {
      files.insert(path);
      continue;
    }
    std::error_code error;
    for (fs::recursive_directory_iterator entry(path, error, false), end; entry != end && !error;
         entry.increment(error))
      if (entry->path().ends_with(".json") && !fs::is_directory(entry->path()))
        files.insert(entry->path());
    if (error)
      return report::refusal("input.unreadable", "cannot read this folder: " + error.message(), {path});
  }
  if (files.empty())
    return report::refusal("usage", "no result file: name those that `sheath verify --results DIR` wrote, or DIR");
  return files;
}

void doubt(results &found, const report::finding &why) {
  found.findings.push_back(why);
  for (kernel_result &kernel : found.kernels) {
    for (verdict *each : {&kernel.race, &kernel.divergence, &kernel.bounds})
      *each = std::max(*each, verdict::unknown);
    if (kernel.contract)
      kernel.contract = std::max(*kernel.contract, verdict::unknown);
  }
}

report::finding undecided(std::string rule, const llvm::Twine &message, report::location where) {
  return {std::move(rule), report::severity::undecided, message.str(), std::move(where)};
}

/// Why the proofs of a run may not hold for the program, by run. `unseen` counts the sources that are not here.
std::map<std::string, report::finding> doubts_about(llvm::ArrayRef<result_file> files, std::size_t &unseen) {
  std::map<std::string, std::set<std::string>> members;
  std::map<std::string, report::location> uses;
  for (const result_file &file : files) {
    members[file.run].insert(file.source);
    for (const auto &[where, symbol] : file.foreign)
      uses.try_emplace(symbol, where);
  }
  std::map<std::string, report::finding> doubts;
  for (const result_file &file : files) {
    const std::string now = digest_of(file.source);
    unseen += now.empty() ? 1 : 0;
    if (!now.empty() && now != file.sha256)
      doubts.try_emplace(
          file.run,
          undecided("report.stale", "this file has changed since it was verified; verify it again", {file.source}));
    if (members[file.run].size() != file.run_files)
      doubts.try_emplace(
          file.run,
          undecided("report.stale",
                    "this file was verified with others, whose results from that run are not all here; verify it again",
                    {file.source}));
    for (const std::string &symbol : file.closed)
      if (const auto use = uses.find(symbol); use != uses.end())
        doubts.try_emplace(file.run, undecided("report.foreign-use",
                                               file.source + " was verified without this use of '" +
                                                   llvm::demangle(symbol) + "'; verify the two files in one run",
                                               use->second));
  }
  return doubts;
}

/// A file whose host code does not compile gets that among its findings.
void add_symbols(llvm::ArrayRef<frontend::source> sources, llvm::MutableArrayRef<result_file> files) {
  std::vector<host::symbols> all(sources.size());
  llvm::parallelFor(0, sources.size(), [&](std::size_t index) {
    if (llvm::Error error =
            host::symbols_of(sources[index], frontend::is_worth_keeping(sources, {})).moveInto(all[index]))
      append_new(files[index].found.findings, report::findings_of(std::move(error)));
  });
  std::set<std::string> defined;
  for (const host::symbols &each : all)
    for (const std::string &symbol : llvm::concat<const std::string>(each.kernels, each.functions))
      defined.insert(symbol);
  for (auto [file, own] : llvm::zip_equal(files, all)) {
    file.closed = own.kernels;
    if (defined.contains("main")) // or the proofs hold for any call
      llvm::append_range(file.closed, own.functions);
    llvm::copy_if(own.undefined, std::back_inserter(file.foreign),
                  [&](const report::related_place &use) { return !defined.contains(use.message); });
  }
}

std::string path_of(const std::string &folder, llvm::StringRef source) {
  std::string path = folder + '/';
  while (source.consume_front("../"))
    path += "_up/";
  return path + source.str() + ".json";
}

} // namespace

llvm::Expected<results> verify_into(const std::string &folder, llvm::ArrayRef<frontend::source> sources,
                                    const request &wanted) {
  std::vector<result_file> files;
  std::string together;
  for (const frontend::source &each : sources) {
    files.push_back({portable(each.path), digest_of(each.path)});
    together += files.back().source + files.back().sha256;
  }
  llvm::Expected<std::vector<results>> parts = verify_parts(sources, {}, wanted, true);
  if (!parts)
    return parts.takeError();
  for (auto [file, part] : llvm::zip_equal(files, *parts))
    file.found = std::move(part);
  add_symbols(sources, files);
  const std::string run = report::digest(together);
  for (auto [file, part] : llvm::zip_equal(files, *parts)) {
    file.run = run;
    file.run_files = files.size();
    part = file.found;
    if (llvm::Error error = report::write_stored(path_of(folder, file.source), format, to_json(file)))
      return error;
  }
  return merge(std::move(*parts));
}

llvm::Expected<results> read_results(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<frontend::source> expected) {
  llvm::Expected<std::set<std::string>> names = files_in(paths);
  if (!names)
    return names.takeError();
  std::vector<result_file> files;
  for (const std::string &name : *names)
    if (llvm::Error error = read(name).moveInto(files.emplace_back()))
      return error;

  std::size_t unseen = 0;
  const std::map<std::string, report::finding> doubts = doubts_about(files, unseen);
  std::vector<results> parts;
  std::set<std::string> verified;
  for (result_file &file : files) {
    const auto why = doubts.find(file.run);
    if (why != doubts.end() && (!file.found.kernels.empty() || why->second.rule == "report.stale"))
      doubt(file.found, why->second);
    verified.insert(file.source);
    parts.push_back(std::move(file.found));
  }
  results all = merge(std::move(parts));
  if (unseen != 0)
    all.findings.push_back(undecided(
        "report.no-source",
        llvm::Twine(unseen) + " of the sources cannot be read from here, so their results may be out of date; run this "
                              "in the folder where `verify` ran, and remove the results of files that are gone",
        {}));
  for (const frontend::source &each : expected)
    if (!verified.contains(portable(each.path)))
      all.findings.push_back(undecided("report.missing", "this file has no result", {portable(each.path)}));
  return all;
}

} // namespace sheath::verify
