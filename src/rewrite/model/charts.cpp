// The XML is parsed with its text left raw, so that a change can be put into the very bytes that Simulink wrote.
#include "rewrite/model/charts.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/ConvertUTF.h>

#include <pugixml.hpp>

namespace sheath::rewrite::model {
namespace {

constexpr int deepest = 1000;

/// Stops at an element that is nested too deeply.
struct depth_check : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node &) override { return depth() < deepest; }
};

const llvm::StringMap<unsigned> entities{{"lt", '<'}, {"gt", '>'}, {"amp", '&'}, {"quot", '"'}, {"apos", '\''}};

/// Takes one byte or one reference off the text, and gives what it stands for.
std::string take_letter(llvm::StringRef &raw, bool has_references) {
  const std::size_t end = has_references && raw.starts_with("&") ? raw.take_front(12).find(';') : llvm::StringRef::npos;
  llvm::StringRef name = end != llvm::StringRef::npos ? raw.slice(1, end) : "";
  unsigned code = entities.lookup(name);
  const unsigned radix = name.consume_front("#x") ? 16 : name.consume_front("#") ? 10 : 0;
  if (radix != 0 && name.getAsInteger(radix, code))
    code = 0;
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{raw.front()};
  char *stop = bytes.data();
  const bool is_reference = code != 0 && llvm::ConvertCodePointToUTF8(code, stop);
  raw = raw.drop_front(is_reference ? end + 1 : 1);
  return {bytes.data(), is_reference ? stop : bytes.data() + 1};
}

/// An element's text, and the offset in the part of each of its bytes and of its end.
std::string text_of(pugi::xml_node element, std::vector<unsigned> *offsets = nullptr) {
  std::string text;
  unsigned end = 0;
  for (const pugi::xml_node piece : element.children()) {
    llvm::StringRef raw = piece.value();
    end = raw.empty() ? end : piece.offset_debug() + raw.size();
    while (!raw.empty()) {
      const unsigned offset = end - raw.size();
      text += take_letter(raw, piece.type() == pugi::node_pcdata);
      if (offsets != nullptr)
        offsets->resize(text.size(), offset);
    }
  }
  if (offsets != nullptr)
    offsets->push_back(end);
  return text;
}

pugi::xml_node property(pugi::xml_node owner, const char *name) {
  return owner.find_child_by_attribute("P", "Name", name);
}

bool has_flag(pugi::xml_node data, llvm::StringRef name) {
  const auto is_set = [&](pugi::xml_node each) {
    return each.attribute("Name").value() == name && llvm::StringRef(each.child_value()) == "1";
  };
  return !data.find_node(is_set).empty();
}

chart read_chart(const std::string &path, pugi::xml_node node) {
  chart found{{.file = path, .block = text_of(property(node, "name"))}};
  std::ranges::replace_if(found.code.block, [](char each) { return each == '\n' || each == '\r'; }, ' ');
  for (const pugi::xml_node each : node.child("Children").children()) {
    const llvm::StringRef kind = each.name();
    if (const pugi::xml_node code = property(each.child("eml"), "script"); kind == "state" && found.offsets.empty())
      found.code.text = code.empty() ? "" : text_of(code, &found.offsets);
    if (kind == "data" && has_flag(each, "isDynamic"))
      found.varying_data.emplace_back(each.attribute("name").value());
    if (kind == "data" && has_flag(each, "isNonTunable"))
      found.constants.insert(each.attribute("name").value());
  }
  return found;
}

} // namespace

llvm::Expected<std::vector<chart>> charts_in(const std::string &path, llvm::StringRef part, const std::string &xml) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_cdata | pugi::parse_ws_pcdata, pugi::encoding_utf8);
  if (!parsed) {
    const std::size_t line = llvm::StringRef(xml).take_front(parsed.offset).count('\n') + 1;
    return report::refusal("model.archive",
                           "line " + llvm::Twine(line) + " of " + part + " is not XML (" + parsed.description() +
                               "); save the model again",
                           {path});
  }
  if (depth_check within_limit; !document.traverse(within_limit))
    return report::refusal("model.limit", part + " is nested more than " + llvm::Twine(deepest) + " deep", {path});
  std::vector<chart> charts;
  document.find_node([&](pugi::xml_node each) {
    if (llvm::StringRef(each.name()) != "chart")
      return false;
    // A chart of states or a truth table may hold MATLAB too, but shares its variables with the rest of the chart.
    const std::string type = text_of(property(each, "type"));
    if (chart found = read_chart(path, each); type == "EML_CHART" && !found.code.text.empty())
      charts.push_back(std::move(found));
    return false;
  });
  return charts;
}

} // namespace sheath::rewrite::model
