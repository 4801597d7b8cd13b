#include "verify/result_files.hpp"

#include "frontend/kept.hpp"
#include "host/foreign_kernels.hpp"
#include "report/digest.hpp"
#include "report/files.hpp"
#include "report/stored_json.hpp"
#include "verify/parts.hpp"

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
  results found{};
  std::vector<report::related_place> foreign_launches{}; ///< each message is a kernel's name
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

llvm::StringRef plain_name(llvm::StringRef kernel) { return kernel.substr(0, kernel.find_first_of("<(")); }

json::Object to_json(result_file file) {
  make_portable(file.found.findings);
  for (kernel_result &each : file.found.kernels) {
    each.where.file = portable(each.where.file);
    make_portable(each.findings);
  }
  json::Array findings, launches;
  for (const report::finding &each : file.found.findings)
    findings.push_back(report::to_json(each));
  for (const auto &[where, kernel] : file.foreign_launches)
    launches.push_back(json::Object{{"message", report::json_text(kernel)},
                                    {"file", report::json_text(portable(where.file))},
                                    {"line", where.line},
                                    {"column", where.column}});
  json::Object members = to_report(file.found).details;
  members["source"] = report::json_text(file.source);
  members["sha256"] = file.sha256;
  members["findings"] = std::move(findings);
  members["foreign_launches"] = std::move(launches);
  return members;
}

llvm::Expected<result_file> read(const std::string &path) {
  result_file file;
  if (llvm::Error error = report::read_stored(path, format, [&](json::ObjectMapper &in) {
        return in.map("source", file.source) && in.map("sha256", file.sha256) &&
               in.map("kernels", file.found.kernels) && in.map("findings", file.found.findings) &&
               in.map("foreign_launches", file.foreign_launches);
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

void doubt(kernel_result &kernel, report::finding why) {
  for (verdict *each : {&kernel.race, &kernel.divergence, &kernel.bounds})
    *each = std::max(*each, verdict::unknown);
  if (kernel.contract)
    kernel.contract = std::max(*kernel.contract, verdict::unknown);
  append_new(kernel.findings, {std::move(why)});
}

void doubt_if_stale(result_file &file) {
  const std::string now = digest_of(file.source);
  if (now.empty() || now == file.sha256) // the sources need not be where the results are merged
    return;
  const report::finding why{"report.stale",
                            report::severity::undecided,
                            "this file has changed since it was verified; verify it again",
                            {file.source}};
  file.found.findings.push_back(why);
  for (kernel_result &each : file.found.kernels)
    doubt(each, why);
}

} // namespace

llvm::Expected<results> verify_into(const std::string &folder, llvm::ArrayRef<frontend::source> sources,
                                    const request &wanted) {
  std::vector<result_file> files;
  for (const frontend::source &each : sources)
    files.push_back({portable(each.path), digest_of(each.path)});
  llvm::Expected<std::vector<results>> parts = verify_parts(sources, {}, wanted, false);
  if (!parts)
    return parts.takeError();
  results all = merge(*parts);
  for (auto [input, part, file] : llvm::zip_equal(sources, *parts, files)) {
    file.found = std::move(part);
    if (llvm::Error error =
            host::foreign_kernels(input, frontend::is_worth_keeping(sources, {})).moveInto(file.foreign_launches)) {
      const std::vector<report::finding> refusals = report::findings_of(std::move(error));
      append_new(file.found.findings, refusals);
      append_new(all.findings, refusals);
    }
    llvm::erase_if(file.foreign_launches, [&](const report::related_place &launch) {
      return llvm::any_of(all.kernels,
                          [&](const kernel_result &own) { return plain_name(own.name) == launch.message; });
    });
    const std::string path = folder + '/' + llvm::StringRef(file.source).ltrim('/').str() + ".json";
    if (llvm::Error error = report::write_stored(path, format, to_json(std::move(file))))
      return error;
  }
  return all;
}

llvm::Expected<results> read_results(llvm::ArrayRef<std::string> paths, llvm::ArrayRef<frontend::source> expected) {
  llvm::Expected<std::set<std::string>> names = files_in(paths);
  if (!names)
    return names.takeError();
  std::vector<results> parts;
  std::set<std::string> verified;
  std::map<std::string, report::location, std::less<>> launched;
  for (const std::string &name : *names) {
    llvm::Expected<result_file> file = read(name);
    if (!file)
      return file.takeError();
    doubt_if_stale(*file);
    verified.insert(file->source);
    for (const auto &[where, kernel] : file->foreign_launches)
      launched.try_emplace(kernel, where);
    parts.push_back(std::move(file->found));
  }

  results all = merge(std::move(parts));
  for (kernel_result &each : all.kernels)
    if (const auto launch = launched.find(std::string_view(plain_name(each.name))); launch != launched.end())
      doubt(each, {"report.foreign-launch",
                   report::severity::undecided,
                   "'" + each.name + "' was verified without this launch; verify the two files in one run",
                   launch->second,
                   {{each.where, "the kernel is here"}}});
  for (const frontend::source &each : expected)
    if (!verified.contains(portable(each.path)))
      all.findings.push_back(
          {"report.missing", report::severity::undecided, "this file has no result", {portable(each.path)}});
  return all;
}

} // namespace sheath::verify
