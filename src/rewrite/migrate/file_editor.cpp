#include "rewrite/migrate/file_editor.hpp"

namespace sheath::rewrite::migrate {

file_editor::file_editor(const std::string &file_path, const std::string &file_text, plan &whole)
    : path(file_path), text(file_text), tokens(file_text), program(whole), dropped_(tokens.size() + 1) {}

std::vector<token_range> file_editor::split(std::size_t open, std::size_t close) const {
  return tokens.split(
      open, close, [&](std::size_t comma) { return program.known.template_arguments.contains(place_at(comma + 1)); });
}

std::size_t file_editor::start_of_name(std::size_t name) const {
  while (tokens[name - 1] == "::" || tokens[name - 1] == "##") {
    const token &before = tokens[name - 2];
    const bool touches = before.end() == tokens[name - 1].begin;
    if (tokens[name - 1] == "::" && !(before.is_word && touches))
      return name - 1;
    name -= 2;
  }
  return name;
}

std::size_t file_editor::start_of_directive(std::size_t index) const {
  while (tokens[index].directive != 0 && tokens[index - 1].directive == tokens[index].directive)
    --index;
  return index;
}

void file_editor::replace(token_range range, pieces fresh, llvm::StringRef reason) {
  std::size_t next = range.first;
  std::set<span> quoted;
  for (const piece &part : fresh)
    if (const span *quotation = std::get_if<span>(&part))
      quoted.insert(*quotation);
  for (const span &kept : quoted) {
    for (; tokens[next].begin < kept.begin; ++next)
      dropped_[next] = true;
    next = std::max(next, tokens.at(kept.end));
  }
  for (; next <= range.last; ++next)
    dropped_[next] = true;
  edits_.push_back({span_at(range), std::move(fresh), reason.str()});
}

void file_editor::replace_call(token_range range, pieces fresh, llvm::StringRef reason) {
  std::vector<bool> before(dropped_.begin() + range.first, dropped_.begin() + range.last + 1);
  replace(range, std::move(fresh), reason);
  for (std::size_t i = range.first + 1; i <= range.last; ++i)
    if (dropped_[i] && !before[i - range.first])
      left_out_.insert(i);
}

void file_editor::insert_before(std::size_t index, std::string fresh, llvm::StringRef reason) {
  edits_.push_back({span_at({index, index}).front(), {std::move(fresh)}, reason.str()});
}

void file_editor::insert_after(std::size_t index, std::string fresh, llvm::StringRef reason) {
  edits_.push_back({span_at({index, index}).back(), {std::move(fresh)}, reason.str()});
}

void file_editor::remove(token_range range, llvm::StringRef reason) {
  replace(range, {}, reason);
  span &where = edits_.back().where;
  where.end = std::min(text.find_first_not_of(" \t", where.end), text.size());
}

void file_editor::refuse(std::size_t index, llvm::StringRef rule, const std::string &message) {
  const std::size_t hash = start_of_directive(index);
  // The preprocessor skips a false condition together with its branch.
  const bool decides = tokens[hash] == "#" && tokens[hash + 1].text.contains("if") && hash > 0 &&
                       program.known.is_active(place_at(hash - 1));
  if (!decides && !program.known.is_active(place_at(index)))
    return note(index, rule, message);
  findings_.insert({index, {.rule = rule.str(), .message = message}});
}

void file_editor::note(std::size_t index, llvm::StringRef rule, const std::string &message) {
  findings_.insert(
      {index, {rule.str(), report::severity::note, "left as it is, in code that is not compiled: " + message}});
}

void file_editor::blame_macro(std::size_t index) {
  if (tokens[index].directive != 0) {
    if (const std::size_t hash = start_of_directive(index); tokens.matches(hash, "# define"))
      program.macros_in_the_way.insert(tokens[hash + 2].text.str());
    return;
  }
  const auto is_macro = [&](std::size_t name) { return program.known.macro_names.contains(tokens[name].text); };
  std::size_t name = index;
  for (std::size_t i = index - 1; !is_macro(name) && i < tokens.size() && tokens[i] != ";"; --i) {
    if (tokens[i] == ")")
      i = tokens.opening(i).value_or(i);
    else if (tokens[i] == "(")
      name = i - 1;
  }
  if (is_macro(name))
    program.macros_in_the_way.insert(tokens[name].text.str());
}

void file_editor::refuse_macro(std::size_t index, const std::string &message) {
  blame_macro(index);
  refuse(index, "migrate.unsupported", message);
}

void file_editor::finish(changes &all) {
  llvm::append_range(all.edits, std::move(edits_));
  for (auto &[index, found] : findings_) {
    if (left_out_.contains(index))
      continue;
    found.where = locate(span_at({index, index}), text);
    all.findings.push_back(std::move(found));
  }
}

} // namespace sheath::rewrite::migrate
