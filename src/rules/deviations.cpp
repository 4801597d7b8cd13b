// Reading the file of deviations.
#include "report/yaml.hpp"
#include "rules/catalogue.hpp"

namespace sheath::rules {
namespace {

namespace yaml = llvm::yaml;

constexpr unsigned format_version = 1;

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

class reader : report::yaml_reader {
public:
  explicit reader(std::string path) : yaml_reader(std::move(path), "check.deviations", "a file of deviations") {}

  llvm::Expected<policy> read() {
    if (llvm::Error error =
            read_document(format_version, {"memory-budget", "deviations"}, std::bind_front(&reader::read_top, this)))
      return error;
    return std::move(found_);
  }

private:
  void read_top(llvm::StringRef key, yaml::Node &value, const report::location &where) {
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
  }

  void read_deviation(yaml::Node &node) {
    deviation made;
    const std::size_t earlier = refusals.size();
    read_keys(node, llvm::to_vector(llvm::make_first_range(fields)),
              [&](llvm::StringRef key, yaml::Node &value, const report::location &where) {
                std::string &text =
                    made.*llvm::find_if(fields, [&](const auto &each) { return each.first == key; })->second;
                text = text_of(value, where);
                made.where = made.where.line == 0 ? where : made.where;
                if (text.empty())
                  refuse(where, "'" + key + "' is empty; fill it in");
                else if (key == "rule")
                  llvm::append_range(refusals, report::findings_of(rule_named(text, where).takeError()));
              });
    if (refusals.size() != earlier)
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

  policy found_;
};

} // namespace

llvm::Expected<policy> read_policy(const std::string &path) { return reader(path).read(); }

std::optional<std::uint64_t> parse_bytes(llvm::StringRef text) {
  static const llvm::StringMap<std::uint64_t> units{{"", 1},          {"B", 1},         {"bytes", 1},
                                                    {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  std::uint64_t count = 0;
  if (text.consumeInteger(10, count) || !units.contains(text.trim()) || count > UINT64_MAX / units.at(text.trim()))
    return std::nullopt;
  return count * units.at(text.trim());
}

} // namespace sheath::rules
