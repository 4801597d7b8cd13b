#include "report/yaml.hpp"

#include "report/files.hpp"
#include "report/spelling.hpp"

namespace sheath::report {
namespace {

namespace yaml = llvm::yaml;

constexpr std::size_t largest_file = 16 << 20;
constexpr unsigned deepest = 200;
constexpr std::size_t most_refusals = 100;
constexpr llvm::StringLiteral not_yaml = "this is not YAML: ";

/// With line feeds, and without the no-break spaces of text that was pasted from a page.
std::string as_typed(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    if (text.consume_front("\r\n") || text.consume_front("\r")) {
      result += '\n';
    } else if (text.consume_front("\xC2\xA0")) {
      result += ' ';
    } else {
      result += text.front();
      text = text.drop_front();
    }
  }
  return result;
}

/// The first line that is indented with a tab, or 0.
unsigned line_with_tab(llvm::StringRef text) {
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (++number; line.ltrim(' ').starts_with('\t') && !line.trim().empty())
      return number;
  return 0;
}

bool exceeds(yaml::Node *node, unsigned levels) {
  if (auto *list = llvm::dyn_cast_if_present<yaml::SequenceNode>(node))
    for (yaml::Node &each : *list)
      if (levels == 0 || exceeds(&each, levels - 1))
        return true;
  if (auto *map = llvm::dyn_cast_if_present<yaml::MappingNode>(node))
    for (yaml::KeyValueNode &each : *map)
      if (levels == 0 || exceeds(each.getKey(), levels - 1) || exceeds(each.getValue(), levels - 1))
        return true;
  return false;
}

/// The parser reads a node only when asked for it, but skips one that is not by recursion without a limit.
bool is_too_deep(llvm::StringRef text) {
  llvm::SourceMgr silent;
  silent.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  yaml::Stream stream(text, silent, false);
  for (yaml::Document &document : stream)
    if (document.getRoot() == nullptr || exceeds(document.getRoot(), deepest))
      return document.getRoot() != nullptr;
  return false;
}

} // namespace

yaml_reader::yaml_reader(std::string path, std::string rule, std::string kind)
    : path_(std::move(path)), rule_(std::move(rule)), kind_(std::move(kind)) {
  sources_.setDiagHandler(
      [](const llvm::SMDiagnostic &problem, void *self) {
        auto &owner = *static_cast<yaml_reader *>(self);
        owner.refusals.push_back({.rule = owner.rule_,
                                  .message = not_yaml.str() + problem.getMessage().lower(),
                                  .where = {owner.path_, static_cast<unsigned>(problem.getLineNo())}});
      },
      this);
}

llvm::Error yaml_reader::read_document(unsigned version, std::vector<llvm::StringRef> known, visitor visit) {
  llvm::Expected<std::string> bytes = read_text(path_, largest_file);
  if (!bytes)
    return bytes.takeError();
  const std::string text = as_typed(*bytes);
  if (is_too_deep(text))
    return refusal("input.too-large", "this nests too deeply: the limit is " + llvm::Twine(deepest) + " levels",
                   {path_});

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
  if (stream.failed()) { // what follows from a broken structure would only confuse
    llvm::erase_if(refusals, [](const finding &each) { return !each.message.starts_with(not_yaml); });
    if (const unsigned line = line_with_tab(text))
      refusals.insert(refusals.begin(),
                      {.rule = rule_, .message = "YAML is indented with spaces, not tabs", .where = {path_, line}});
  }
  refusals.resize(std::min(refusals.size(), most_refusals));
  return refusals.empty() ? llvm::Error::success() : failure(std::move(refusals));
}

location yaml_reader::place_of(const yaml::Node &node) const {
  const llvm::SMLoc start = node.getSourceRange().Start;
  const unsigned buffer = sources_.FindBufferContainingLoc(start);
  if (buffer == 0)
    return {path_, 1};
  const unsigned line = sources_.FindLineNumber(start, buffer); // `getLineAndColumn` is slow on a long line
  const char *line_start = sources_.getBufferInfo(buffer).getPointerForLineNumber(line);
  return {path_, line, static_cast<unsigned>(start.getPointer() - line_start + 1)};
}

void yaml_reader::refuse(location where, const llvm::Twine &message) {
  if (refusals.size() < most_refusals)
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
    if (entry.getKey() == nullptr || entry.getValue() == nullptr || refusals.size() >= most_refusals)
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
