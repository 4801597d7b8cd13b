#include "report/stored_json.hpp"

#include "report/files.hpp"
#include "report/render.hpp"

namespace sheath::report {
namespace {

namespace json = llvm::json;

constexpr std::size_t largest_file = 256 << 20;
constexpr int deepest = 100;

/// LLVM's parser recurses without a limit.
bool is_too_deep(llvm::StringRef text) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size() && depth <= deepest; ++at) {
    const char each = text[at];
    at += each == '\\' ? 1 : 0;
    is_quoted ^= each == '"';
    depth += is_quoted ? 0 : (each == '[' || each == '{') - (each == ']' || each == '}');
  }
  return depth > deepest;
}

std::string tag_of(stored_format format) { return "sheath-" + format.name.str(); }

} // namespace

llvm::Expected<json::Value> parse_json(llvm::StringRef text) {
  if (is_too_deep(text))
    return llvm::createStringError("it nests too deeply: the limit is " + llvm::Twine(deepest) + " levels");
  return json::parse(text);
}

llvm::Error write_stored(const std::string &path, stored_format format, json::Object members) {
  llvm::sys::fs::file_status old;
  const bool is_free = llvm::sys::fs::status(path, old) || (llvm::sys::fs::is_regular_file(old) && old.getSize() == 0);
  if (!is_free && llvm::errorToBool(read_stored(path, format, [](auto &) { return true; })))
    return refusal("output.unwritable", "this is not a " + format.name + " that Sheath wrote, so it is not replaced",
                   {path});
  members["format"] = tag_of(format);
  members["version"] = format.version;
  return write_file(path, llvm::formatv("{0:2}\n", json::Value(std::move(members))).str());
}

llvm::Error read_stored(const std::string &path, stored_format format,
                        llvm::function_ref<bool(json::ObjectMapper &)> take) {
  const auto refuse = [&](const llvm::Twine &why) {
    return refusal("input.format", "this is not a " + format.name + ": " + why, {path});
  };
  llvm::Expected<std::string> text = read_text(path, largest_file);
  if (!text)
    return text.takeError();
  llvm::Expected<json::Value> document = parse_json(*text);
  if (!document)
    return refuse(llvm::toString(document.takeError()));

  json::Path::Root root;
  json::ObjectMapper in(*document, root);
  std::string tag;
  int version = 0;
  if (!in || !in.map("format", tag) || tag != tag_of(format) || !in.map("version", version))
    return refuse("it lacks `\"format\": \"" + tag_of(format) + "\"` or its version");
  if (version != format.version)
    return refuse("this release reads version " + llvm::Twine(format.version) + " of the format, and no other");
  return take(in) ? llvm::Error::success() : refuse(llvm::toString(root.getError()));
}

bool read_place(json::ObjectMapper &in, location &where) {
  return in && in.map("file", where.file) && in.map("line", where.line) && in.map("column", where.column);
}

bool fromJSON(const json::Value &value, severity &out, json::Path path) {
  using enum severity;
  return read_named(value, {note, undecided, violated, refused, internal}, out, path);
}

bool fromJSON(const json::Value &value, related_place &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return read_place(in, out.where) && in.map("message", out.message);
}

bool fromJSON(const json::Value &value, finding &out, json::Path path) {
  json::ObjectMapper in(value, path);
  return read_place(in, out.where) && in.map("rule", out.rule) && in.map("severity", out.level) &&
         in.map("message", out.message) && in.map("related", out.related);
}

} // namespace sheath::report
