// Reading the file of deviations.
#include "rules/catalogue.hpp"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace sheath::rules {
namespace {

namespace yaml = llvm::yaml;

constexpr unsigned format_version = 1;
constexpr std::size_t largest_file = 16 << 20;

constexpr std::pair<llvm::StringRef, std::string deviation::*> fields[] = {
    {"rule", &deviation::rule},
    {"file", &deviation::file},
    {"function", &deviation::function},
    {"kernel", &deviation::kernel},
    {"code", &deviation::code},
    {"reason", &deviation::reason},
    {"precautions", &deviation::precautions},
    {"approved-by", &deviation::approved_by},
};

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

class reader {
public:
  explicit reader(std::string path) : path_(std::move(path)) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic &problem, void *self) {
          auto &owner = *static_cast<reader *>(self);
          owner.refuse({owner.path_, static_cast<unsigned>(problem.getLineNo())},
                       "this is not YAML: " + problem.getMessage().lower());
        },
        this);
  }

  llvm::Expected<policy> read(llvm::StringRef text) {
    yaml::Stream stream(text, sources_, false);
    bool is_first = true;
    for (yaml::Document &document : stream) {
      if (document.getRoot() == nullptr)
        break;
      if (std::exchange(is_first, false))
        read_top(*document.getRoot());
      else
        refuse(place_of(*document.getRoot()), "a file of deviations is one document; remove the `---` before this");
    }
    if (stream.failed()) // what follows from a broken structure would only confuse
      llvm::erase_if(refusals_,
                     [](const report::finding &each) { return !each.message.starts_with("this is not YAML"); });
    if (!refusals_.empty())
      return report::failure(std::move(refusals_));
    return std::move(found_);
  }

private:
  using visitor = llvm::function_ref<void(llvm::StringRef key, yaml::Node &value, const report::location &where)>;

  report::location place_of(const yaml::Node &node) const {
    const llvm::SMLoc start = node.getSourceRange().Start;
    if (sources_.FindBufferContainingLoc(start) == 0)
      return {path_, 1};
    const auto [line, column] = sources_.getLineAndColumn(start);
    return {path_, line, column};
  }

  void refuse(report::location where, const llvm::Twine &message) {
    refusals_.push_back({.rule = "check.deviations", .message = message.str(), .where = std::move(where)});
  }

  std::string text_of(yaml::Node &node, const report::location &where) {
    llvm::SmallString<64> storage;
    if (const auto *plain = llvm::dyn_cast<yaml::ScalarNode>(&node))
      return plain->getRawValue() == "~" || plain->getRawValue() == "null" ? "" : plain->getValue(storage).trim().str();
    if (const auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(&node))
      return block->getValue().trim().str();
    if (!llvm::isa<yaml::NullNode>(node))
      refuse(where, "this must be plain text; put it in quotes");
    return {};
  }

  /// Returns the keys that it has met.
  llvm::StringSet<> read_keys(yaml::Node &node, llvm::ArrayRef<llvm::StringRef> known, visitor visit) {
    llvm::StringSet<> seen;
    auto *map = llvm::dyn_cast<yaml::MappingNode>(&node);
    if (map == nullptr)
      refuse(place_of(node), "this must be lines of `key: value`, such as `" + known.front() + ": ...`");
    for (auto entry = map ? map->begin() : yaml::MappingNode::iterator(); entry != yaml::MappingNode::iterator();
         ++entry) {
      if (entry->getKey() == nullptr || entry->getValue() == nullptr)
        break;
      const report::location where = place_of(*entry->getKey());
      const std::string key = text_of(*entry->getKey(), where);
      if (!llvm::is_contained(known, key))
        refuse(where, "there is no key '" + key + "' here; did you mean '" + nearest(key.substr(0, 200), known) + "'?");
      else if (!seen.insert(key).second)
        refuse(where, "'" + key + "' is given twice; keep one");
      else
        visit(key, *entry->getValue(), where);
    }
    return seen;
  }

  void read_top(yaml::Node &root) {
    const auto visit = [&](llvm::StringRef key, yaml::Node &value, const report::location &where) {
      if (key == "version" && text_of(value, where) != std::to_string(format_version))
        refuse(where, "this release reads version " + llvm::Twine(format_version) + " of the format, and no other");
      if (key == "memory-budget")
        found_.memory_budget = parse_bytes(text_of(value, where));
      if (key == "memory-budget" && !found_.memory_budget)
        refuse(where, "the budget must be a number of bytes, KiB, MiB or GiB, such as `64 MiB`");
      if (key != "deviations" || llvm::isa<yaml::NullNode>(value))
        return;
      if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(&value))
        for (yaml::Node &each : *list)
          read_deviation(each);
      else
        refuse(where, "'deviations' must be a list: start each entry with `- rule:`");
    };
    if (llvm::isa<yaml::NullNode>(root) ||
        !read_keys(root, {"version", "memory-budget", "deviations"}, visit).contains("version"))
      refuse({path_, 1},
             "the file must state the version of its format: `version: " + llvm::Twine(format_version) + "`");
  }

  void read_deviation(yaml::Node &node) {
    deviation made;
    const std::size_t earlier = refusals_.size();
    read_keys(node, llvm::to_vector(llvm::make_first_range(fields)),
              [&](llvm::StringRef key, yaml::Node &value, const report::location &where) {
                std::string &text =
                    made.*llvm::find_if(fields, [&](const auto &each) { return each.first == key; })->second;
                text = text_of(value, where);
                made.where = made.where.line == 0 ? where : made.where;
                if (text.empty())
                  refuse(where, "'" + key + "' is empty; fill it in");
                else if (key == "rule")
                  llvm::append_range(refusals_, report::findings_of(rule_named(text, where).takeError()));
              });
    if (refusals_.size() != earlier)
      return;
    made.where = made.where.line == 0 ? place_of(node) : made.where;
    if (made.rule.empty())
      refuse(made.where, "this deviation has no 'rule'; add the id of the one that it departs from");
    if (made.reason.empty())
      refuse(made.where, "this deviation has no 'reason'; say why the code may depart from the rule");
    if (made.file.empty() && made.function.empty() && made.kernel.empty())
      refuse(made.where, "this deviation has no place; add a 'file', a 'function' or a 'kernel'");
    found_.deviations.push_back(std::move(made));
  }

  std::string path_;
  llvm::SourceMgr sources_;
  policy found_;
  std::vector<report::finding> refusals_;
};

} // namespace

llvm::Expected<policy> read_policy(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return report::refusal("input.unreadable", "cannot read this file: " + file.getError().message(), {path});
  if ((*file)->getBufferSize() > largest_file || is_too_deep((*file)->getBuffer()))
    return report::refusal("input.too-large", "this is too large, or nests too deeply, to be a file of deviations",
                           {path});
  return reader(path).read(as_plain_utf8((*file)->getBuffer()));
}

std::optional<std::uint64_t> parse_bytes(llvm::StringRef text) {
  static const llvm::StringMap<std::uint64_t> units{{"", 1},          {"B", 1},         {"bytes", 1},
                                                    {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  std::uint64_t count = 0;
  if (text.consumeInteger(10, count) || !units.contains(text.trim()) || count > UINT64_MAX / units.at(text.trim()))
    return std::nullopt;
  return count * units.at(text.trim());
}

} // namespace sheath::rules
