#include "report/yaml.hpp"

#include "report/files.hpp"
#include "report/spelling.hpp"

#include <llvm/Support/ConvertUTF.h>

namespace sheath::report {
namespace {

namespace yaml = llvm::yaml;

constexpr std::size_t largest_file = 16 << 20;
constexpr llvm::StringLiteral not_yaml = "this is not YAML: ";

/// YAML must be Unicode, so a file that is not is taken to be Latin-1. Line ends become plain line feeds.
std::string as_plain_utf8(llvm::StringRef text) {
  std::string result;
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}) &&
      llvm::convertUTF16ToUTF8String({text.data(), text.size()}, result))
    return as_plain_utf8(result);
  result.clear();
  const bool is_unicode = llvm::json::isUTF8(text);
  text.consume_front("\xEF\xBB\xBF");
  for (const unsigned char each : text) {
    if (!is_unicode && each >= 0x80)
      result += {static_cast<char>(0xc0 | each >> 6), static_cast<char>(0x80 | (each & 0x3f))};
    else if (each != '\r')
      result += static_cast<char>(each);
  }
  return result;
}

/// The parser skips a nested value by recursion, and no valid file nests at all deeply.
bool is_too_deep(llvm::StringRef text) {
  constexpr int deepest = 200;
  int brackets = 0;
  for (const char each : text) {
    brackets = std::max(brackets + (each == '[' || each == '{') - (each == ']' || each == '}'), 0);
    if (brackets > deepest)
      return true;
  }
  return llvm::any_of(llvm::split(text, '\n'),
                      [](llvm::StringRef line) { return line.size() - line.ltrim(" -?").size() > 2 * deepest; });
}

} // namespace

yaml_reader::yaml_reader(std::string path, std::string rule, std::string kind)
    : path_(std::move(path)), rule_(std::move(rule)), kind_(std::move(kind)) {
  sources_.setDiagHandler(
      [](const llvm::SMDiagnostic &problem, void *self) {
        auto &owner = *static_cast<yaml_reader *>(self);
        owner.refuse({owner.path_, static_cast<unsigned>(problem.getLineNo())},
                     not_yaml + problem.getMessage().lower());
      },
      this);
}

llvm::Error yaml_reader::read_document(unsigned version, std::vector<llvm::StringRef> known, visitor visit) {
  llvm::Expected<std::string> bytes = read_file(path_, largest_file);
  if (!bytes)
    return bytes.takeError();
  const std::string text = as_plain_utf8(*bytes);
  if (is_too_deep(text))
    return refusal("input.too-large", "this nests too deeply to be " + kind_, {path_});

  known.insert(known.begin(), "version");
  const auto visit_top = [&](llvm::StringRef key, yaml::Node &value, const location &where) {
    if (key != "version")
      visit(key, value, where);
    else if (text_of(value, where) != std::to_string(version))
      refuse(where, "this release reads version " + llvm::Twine(version) + " of the format, and no other");
  };
  yaml::Stream stream(text, sources_, false);
  bool is_first = true;
  for (yaml::Document &document : stream) {
    yaml::Node *root = document.getRoot();
    if (root == nullptr)
      break;
    if (!std::exchange(is_first, false))
      refuse(place_of(*root), kind_ + " is one document; remove the `---` before this");
    else if (llvm::isa<yaml::NullNode>(root) || !read_keys(*root, known, visit_top).contains("version"))
      refuse({path_, 1}, "the file must state the version of its format: `version: " + llvm::Twine(version) + "`");
  }
  if (stream.failed()) // what follows from a broken structure would only confuse
    llvm::erase_if(refusals, [](const finding &each) { return !each.message.starts_with(not_yaml); });
  return refusals.empty() ? llvm::Error::success() : failure(std::move(refusals));
}

location yaml_reader::place_of(const yaml::Node &node) const {
  const llvm::SMLoc start = node.getSourceRange().Start;
  if (sources_.FindBufferContainingLoc(start) == 0)
    return {path_, 1};
  const auto [line, column] = sources_.getLineAndColumn(start);
  return {path_, line, column};
}

void yaml_reader::refuse(location where, const llvm::Twine &message) {
  refusals.push_back({.rule = rule_, .message = message.str(), .where = std::move(where)});
}

std::string yaml_reader::text_of(yaml::Node &node, const location &where) {
  llvm::SmallString<64> storage;
  if (const auto *plain = llvm::dyn_cast<yaml::ScalarNode>(&node))
    return plain->getRawValue() == "~" || plain->getRawValue() == "null" ? "" : plain->getValue(storage).trim().str();
  if (const auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(&node))
    return block->getValue().trim().str();
  if (!llvm::isa<yaml::NullNode>(node))
    refuse(where, "this must be plain text; put it in quotes");
  return {};
}

llvm::StringSet<> yaml_reader::read_keys(yaml::Node &node, llvm::ArrayRef<llvm::StringRef> known, visitor visit) {
  llvm::StringSet<> seen;
  auto *map = llvm::dyn_cast<yaml::MappingNode>(&node);
  if (map == nullptr) {
    refuse(place_of(node), "this must be lines of `key: value`, such as `" + known.front() + ": ...`");
    return seen;
  }
  for (yaml::KeyValueNode &entry : *map) {
    if (entry.getKey() == nullptr || entry.getValue() == nullptr)
      continue;
    const location where = place_of(*entry.getKey());
    const std::string key = text_of(*entry.getKey(), where);
    if (!llvm::is_contained(known, key))
      refuse(where, "there is no key '" + key + "' here; did you mean '" + nearest(key.substr(0, 200), known) + "'?");
    else if (!seen.insert(key).second)
      refuse(where, "'" + key + "' is given twice; keep one");
    else
      visit(key, *entry.getValue(), where);
  }
  return seen;
}

} // namespace sheath::report
