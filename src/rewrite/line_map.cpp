#include "rewrite/line_map.hpp"

#include "report/digest.hpp"
#include "report/render.hpp"
#include "report/stored_json.hpp"
#include "rewrite/cmake_lists.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

namespace sheath::rewrite {
namespace {

namespace json = llvm::json;

/// Output lines [line, line + count) come from the input lines that start at `input_line`.
struct run {
  std::uint64_t line = 0;
  std::uint64_t count = 0;
  std::uint64_t input_line = 0;
  std::vector<std::string> reasons{};
};

struct entry {
  std::string output{};
  std::string input{};
  std::string sha256{};
  std::vector<run> lines{};
  std::optional<std::vector<compile_word>> options{}; ///< for a source
};

bool fromJSON(const json::Value &value, run &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("line", out.line) && in.map("count", out.count) && in.map("input_line", out.input_line) &&
         in.map("reasons", out.reasons);
}

bool fromJSON(const json::Value &value, entry &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("output", out.output) && in.mapOptional("input", out.input) && in.map("sha256", out.sha256) &&
         in.mapOptional("lines", out.lines);
}

/// By absolute path. A map that cannot be read describes nothing.
std::map<std::string, entry> untouched_entries(const std::string &folder) {
  const auto buffer = llvm::MemoryBuffer::getFile(absolute_path(line_map_name, folder));
  const auto parsed = buffer ? llvm::expectedToOptional(report::parse_json((*buffer)->getBuffer())) : std::nullopt;
  std::vector<entry> entries, others;
  json::Path::Root root;
  if (!parsed)
    return {};
  if (json::ObjectMapper in(*parsed, root); !in || !in.map("files", entries) || !in.mapOptional("others", others))
    return {};
  std::map<std::string, entry> untouched;
  for (entry &each : llvm::concat<entry>(entries, others)) {
    const std::string path = absolute_path(each.output, folder);
    const auto text = path.starts_with(folder + "/") ? llvm::MemoryBuffer::getFile(path) : std::errc::invalid_argument;
    if (text && report::digest((*text)->getBuffer()) == each.sha256)
      untouched.emplace(path, std::move(each));
  }
  return untouched;
}

line_origin through(const entry &earlier, line_origin origin) {
  const auto found =
      llvm::partition_point(earlier.lines, [&](auto &each) { return each.line + each.count <= origin.line; });
  if (found != earlier.lines.end()) {
    origin.line = found->input_line + (origin.line - found->line);
    origin.reasons.insert(found->reasons.begin(), found->reasons.end());
  }
  return origin;
}

std::vector<run> runs_of(const file &each, const entry *earlier) {
  std::vector<run> runs;
  for (const auto [index, own] :
       llvm::enumerate(llvm::ArrayRef(each.lines).drop_back(each.text.ends_with('\n') ? 1 : 0))) {
    const line_origin origin = earlier == nullptr ? own : through(*earlier, own);
    const std::vector<std::string> reasons(origin.reasons.begin(), origin.reasons.end());
    if (!runs.empty() && runs.back().reasons == reasons && runs.back().input_line + runs.back().count == origin.line)
      ++runs.back().count;
    else
      runs.push_back({index + 1, 1, origin.line, reasons});
  }
  return runs;
}

void print(const entry &each, llvm::raw_ostream &out) {
  out << "  {\"output\": " << report::json_text(each.output) << ", \"input\": " << report::json_text(each.input)
      << ",\n   \"sha256\": \"" << each.sha256 << "\",\n";
  if (each.options) {
    out << "   \"options\": [";
    llvm::interleaveComma(*each.options, out, [&](const compile_word &word) { out << report::json_text(word.text); });
    out << "],\n";
  }
  out << "   \"lines\": [";
  llvm::ListSeparator comma(",");
  for (const run &lines : each.lines) {
    out << comma << "\n    {\"line\": " << lines.line << ", \"count\": " << lines.count
        << ", \"input_line\": " << lines.input_line << ", \"reasons\": [";
    llvm::interleaveComma(lines.reasons, out, [&](const std::string &reason) { out << report::json_text(reason); });
    out << "]}";
  }
  out << "]}";
}

} // namespace

std::string line_map(const tree &program, const std::map<std::string, std::string> &written) {
  const std::map<std::string, entry> earlier = untouched_entries(program.root);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{\"files\": [\n";
  llvm::ListSeparator comma(",\n");
  for (const auto &[path, each] : program.files) {
    const auto found = earlier.find(each.input);
    const entry *before = found == earlier.end() ? nullptr : &found->second;
    entry now{program.relative(path), before != nullptr ? before->input : "", report::digest(each.text)};
    if (before == nullptr && !each.input.empty())
      now.input = program.relative(each.input);
    if (!now.input.empty())
      now.lines = runs_of(each, before);
    if (const auto source = std::ranges::find(program.sources, path, &frontend::source::path);
        source != program.sources.end())
      now.options = compile_words(program, *source);
    print(now, out << comma);
  }
  out << "\n], \"others\": [\n";
  llvm::ListSeparator separator(",\n");
  for (const auto &[name, content] : written)
    if (!program.files.contains(absolute_path(name, program.root)))
      out << separator << "  {\"output\": " << report::json_text(name) << ", \"sha256\": \"" << report::digest(content)
          << "\"}";
  out << "\n]}\n";
  return text;
}

std::set<std::string> untouched_outputs(const std::string &folder) {
  std::set<std::string> names;
  for (const auto &[path, each] : untouched_entries(folder))
    names.insert(path.substr(folder.size() + 1));
  return names;
}

} // namespace sheath::rewrite
