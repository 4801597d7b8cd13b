// One file while it is being migrated: its tokens, and the edits and findings so far.
#pragma once

#include "rewrite/migrate/plan.hpp"
#include "rewrite/pass.hpp"

namespace sheath::rewrite::migrate {

class file_editor {
public:
  file_editor(const std::string &file_path, const std::string &file_text, plan &whole);

  place place_at(std::size_t index) const { return {path, tokens[index].begin}; }
  span span_at(token_range range) const { return {path, tokens[range.first].begin, tokens[range.last].end()}; }

  /// Calls `action(token, fact)` for each fact about this file.
  template <class Fact, class Action>
  void for_each(const std::map<place, Fact> &all, Action action) {
    for (auto each = all.lower_bound({path, 0}); each != all.end() && each->first.first == path; ++each)
      action(tokens.at(each->first.second), each->second);
  }

  /// The arguments between two tokens, such as a call's parentheses.
  std::vector<token_range> split(std::size_t open, std::size_t close) const;

  /// The first token of the qualified name that ends at `name`.
  std::size_t start_of_name(std::size_t name) const;

  /// The `#` of the preprocessor line that holds a token, or else the token.
  std::size_t start_of_directive(std::size_t index) const;

  void replace(token_range range, pieces fresh, llvm::StringRef reason);
  void insert_before(std::size_t index, std::string fresh, llvm::StringRef reason);
  void insert_after(std::size_t index, std::string fresh, llvm::StringRef reason);

  /// Replaces a call. Nothing is reported about the arguments that this leaves out.
  void replace_call(token_range range, pieces fresh, llvm::StringRef reason);

  /// Deletes tokens with the blanks after them.
  void remove(token_range range, llvm::StringRef reason);

  /// Whether an edit drops the token, so that nothing need be done about it.
  bool is_dropped(std::size_t index) const { return dropped_[index]; }

  /// Reports what cannot be translated: a refusal, or a note if the token is in code that is not compiled.
  void refuse(std::size_t index, llvm::StringRef rule, const std::string &message);
  void note(std::size_t index, llvm::StringRef rule, const std::string &message);

  /// Asks for the macro that holds a token to be written out: the one that it defines, names or is an argument of.
  void blame_macro(std::size_t index);
  /// The same, with a refusal that stands if that cannot be done.
  void refuse_macro(std::size_t index, const std::string &message);

  /// Moves the edits and the findings to `all`.
  void finish(changes &all);

  const std::string &path;
  const std::string &text;
  const token_list tokens;
  plan &program;

private:
  std::vector<edit> edits_;
  std::multimap<std::size_t, report::finding> findings_;
  std::vector<bool> dropped_;
  std::set<std::size_t> left_out_;
};

/// The steps of migrating a file.
void translate_launches(file_editor &file);
void translate_names(file_editor &file);
void translate_kernel_values(file_editor &file);
void check_runtime_use(file_editor &file);
void add_parameters(file_editor &file);
void translate_variables(file_editor &file);

/// What a use of a variable template becomes: a parameter on the device, and a buffer on the host.
std::optional<pieces> chosen_instance(file_editor &file, std::size_t name, const template_use &use);

} // namespace sheath::rewrite::migrate
