#include "rewrite/migrate/inactive.hpp"

#include "rewrite/migrate/mappings.hpp"

namespace sheath::rewrite::migrate {
namespace {

bool needs_warps(llvm::StringRef word) {
  return llvm::any_of(mappings_of(word),
                      [](const found_mapping &each) { return llvm::StringRef(each.row->text).contains("$W"); });
}

} // namespace

inactive_code::inactive_code(const tree &program, facts &known) {
  for (const auto &[key, each] : known.storages)
    if (each.where == storage::kind::managed)
      unsafe_.insert(each.name);

  std::multimap<llvm::StringRef, llvm::StringRef> macros_with;
  bool skips_warps = false;
  for (const auto &[path, each] : program.files) {
    const token_list tokens(each.text);
    for (std::size_t i = 0, hash = 0; i < tokens.size(); ++i) {
      hash = tokens[i].directive != tokens[i - 1].directive ? i : hash;
      if (tokens[i].directive != 0 && tokens.matches(hash, "# define") && i > hash + 2)
        macros_with.emplace(tokens[i].text, tokens[hash + 2].text);
      skips_warps |= tokens[i].is_word && needs_warps(tokens[i].text) && !known.is_active({path, tokens[i].begin});
    }
  }
  for (std::vector<llvm::StringRef> pending(unsafe_.keys().begin(), unsafe_.keys().end()); !pending.empty();) {
    const auto [first, last] = macros_with.equal_range(pending.back());
    pending.pop_back();
    for (const auto &[word, macro] : llvm::make_range(first, last))
      if (unsafe_.insert(macro).second)
        pending.push_back(macro);
  }
  for (auto &[key, each] : known.functions)
    each.needs_warps |= each.is_kernel && skips_warps;
}

void inactive_code::block_unsafe_branches(file_editor &file) const {
  const token_list &tokens = file.tokens;
  bool is_blocked = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].directive != 0 && tokens[i] == "#" && tokens[i + 1].text.starts_with("e"))
      is_blocked = false;
    if (is_blocked || !unsafe_.contains(tokens[i].text) || file.program.known.is_active(file.place_at(i)))
      continue;
    std::size_t start = file.start_of_directive(i);
    if (tokens[i].directive != 0 && (!tokens.matches(start, "# define") || i <= start + 2))
      continue;
    const auto begins_line = [&](std::size_t index) {
      return index == 0 ||
             llvm::StringRef(file.text).slice(tokens[index - 1].end(), tokens[index].begin).contains('\n');
    };
    while (!begins_line(start))
      --start;
    const std::string why =
        "'" + tokens[i].text.str() + "' needs the syntax tree; migrate again with this branch enabled";
    file.note(i, "migrate.unsupported", why);
    file.insert_before(start, "#error \"" + why + "\"\n" + indentation_at(file.text, tokens[start].begin),
                       "this branch was not compiled, and its tokens alone would mean something else");
    is_blocked = true;
  }
}

} // namespace sheath::rewrite::migrate
