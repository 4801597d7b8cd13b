#include "harden/page/parts.hpp"

#include "report/source_lines.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

namespace sheath::harden::page {

places::places(const evidence &shown) {
  for (const auto &[in, program] : {std::pair{side::input, &shown.input}, {side::output, &shown.output}})
    for (const auto &[path, each] : program->files)
      files_.emplace(std::pair(in, program->relative(path)),
                     listed_file{files_.size(), report::lines_of(each.text).size()});
}

std::string places::id_of(const report::location &where, side in) const {
  const auto file = files_.find({in, where.file});
  if (file == files_.end() || where.line == 0 || where.line > file->second.lines)
    return "";
  return llvm::formatv("f{0}-{1}", file->second.number, where.line);
}

markup places::link(const report::location &where, side in) const {
  const std::string text = where.line == 0 ? where.file : where.file + ":" + std::to_string(where.line);
  const std::string id = id_of(where, in);
  return id.empty() ? styled("span", "place", text) : element("a", {{"class", "place"}, {"href", "#" + id}}, text);
}

markup badge(llvm::StringRef word) {
  const llvm::StringRef colour = llvm::StringSwitch<llvm::StringRef>(word)
                                     .Cases({"holds", "proved", "identical", "within tolerance"}, "badge good")
                                     .Cases({"violated", "differs"}, "badge bad")
                                     .Cases({"undecided", "unknown", "varies"}, "badge open")
                                     .Default("badge");
  return styled("span", colour, word);
}

std::string counted(std::size_t count, llvm::StringRef noun) {
  return grouped(count) + " " + noun.str() + (count == 1 ? "" : "s");
}

std::string grouped(std::uint64_t number) { return llvm::formatv("{0:N}", number); }

} // namespace sheath::harden::page
