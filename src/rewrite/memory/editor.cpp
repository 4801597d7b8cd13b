#include "rewrite/memory/editor.hpp"

namespace sheath::rewrite::memory {

void editor::replace(const span &where, pieces text, const std::string &reason) {
  made_.edits.push_back({where, std::move(text), reason});
}

void editor::add_before(const statement &at, pieces text, const std::string &reason) {
  neighbours &added = added_[at.where];
  added.needs_braces = at.needs_braces;
  text.emplace_back("\n" + indentation_at(program_.files.files.at(at.where.file).text, at.where.begin));
  added.before.push_back({at.where.front(), std::move(text), reason});
}

void editor::add_after(const statement &at, pieces text, const std::string &reason) {
  neighbours &added = added_[at.where];
  added.needs_braces = at.needs_braces;
  const llvm::StringRef whole = program_.files.files.at(at.where.file).text;
  text.insert(text.begin(), "\n" + indentation_at(whole, at.where.begin));
  // A comment at the end of the line stays with its statement.
  const llvm::StringRef rest =
      whole.substr(at.where.end).take_until([](char each) { return each == '\n' || each == '\r'; });
  const bool has_comment = !at.needs_braces && rest.ltrim().starts_with("//") && !rest.ends_with("\\");
  const auto offset = static_cast<unsigned>(at.where.end + (has_comment ? rest.size() : 0));
  added.after.push_back({{at.where.file, offset, offset}, std::move(text), reason});
}

void editor::remove(const site &call, const std::string &reason) {
  const auto whole = statement_around(call, program_.files);
  if (!whole || whole->keeps_result)
    replace(call.where, {"cudaSuccess"}, reason);
  else
    replace(whole->where, whole->needs_braces ? pieces{"{}"} : pieces{}, reason);
}

std::string editor::new_name(const std::string &wanted, const span &owner) {
  for (unsigned number = 1;; ++number) {
    std::string name = number == 1 ? wanted : wanted + std::to_string(number);
    const auto has_name = [&](const auto &each) { return llvm::StringRef(each.second.text).contains(name); };
    if (llvm::none_of(program_.files.files, has_name) && names_.try_emplace(name, owner).first->second == owner)
      return name;
  }
}

void editor::note(llvm::StringRef rule, report::location where, const std::string &message) {
  made_.findings.push_back({"memory." + rule.str(), report::severity::note, message, std::move(where)});
}

void editor::note(llvm::StringRef rule, const site &at, const std::string &message) {
  note(rule, program_.files.locate(at.where), message);
}

changes editor::finish() && {
  add_helpers();
  for (auto &[where, added] : added_) {
    if (added.needs_braces) {
      const std::string &reason = (added.before.empty() ? added.after : added.before).front().reason;
      added.after.push_back({where.back(), {" }"}, reason});
      made_.edits.push_back({where.front(), {"{ "}, added.after.back().reason});
    }
    llvm::append_range(made_.edits, llvm::concat<edit>(added.before, added.after));
  }
  llvm::stable_sort(made_.findings,
                    [](const report::finding &a, const report::finding &b) { return a.where < b.where; });
  return std::move(made_);
}

} // namespace sheath::rewrite::memory
