#include "report/source_lines.hpp"

namespace sheath::report {

std::vector<llvm::StringRef> lines_of(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  const char end = text.contains('\n') ? '\n' : '\r';
  for (; !text.empty(); text = text.split(end).second)
    lines.push_back(text.split(end).first.rtrim('\r'));
  return lines;
}

void source_lines::add(const std::string &file, llvm::StringRef text) { files_[file] = lines_of(text); }

llvm::StringRef source_lines::at(const location &where) {
  if (where.line == 0)
    return {};
  const auto [entry, is_new] = files_.try_emplace(where.file);
  if (is_new)
    if (auto text = llvm::MemoryBuffer::getFile(where.file); text && !(*text)->getBuffer().starts_with("PK\3\4"))
      entry->second = lines_of(read_.emplace_back(std::move(*text))->getBuffer());
  return where.line <= entry->second.size() ? entry->second[where.line - 1] : llvm::StringRef();
}

} // namespace sheath::report
