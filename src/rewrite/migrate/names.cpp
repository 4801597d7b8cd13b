// Goes through a file's tokens, and translates or refuses each name of CUDA's.
#include "rewrite/migrate/mappings.hpp"
#include "rewrite/migrate/patterns.hpp"
#include "rewrite/migrate/stand_ins.hpp"

namespace sheath::rewrite::migrate {
namespace {

/// What a preprocessor line means for the names on it.
struct directive {
  bool is_text = false; ///< `#include`, `#pragma` or `#error`
  bool is_condition = false;
  std::set<llvm::StringRef> own_names{}; ///< a macro's name and parameters
};

directive directive_at(const token_list &tokens, std::size_t hash) {
  const llvm::StringRef kind = tokens[hash + 1].text;
  directive found{.is_condition = kind.starts_with("if") || kind.starts_with("elif")};
  found.is_text = !found.is_condition && kind != "define";
  if (kind == "define" && tokens[hash + 3] == "(" && tokens[hash + 3].begin == tokens[hash + 2].end())
    for (std::size_t i = hash + 4; i < tokens.closing(hash + 3).value_or(0); ++i)
      found.own_names.insert(tokens[i].text);
  return found;
}

class name_translator {
public:
  explicit name_translator(file_editor &file) : file_(file), tokens_(file.tokens), known_(file.program.known) {}

  void run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].directive != tokens_[i - 1].directive)
        line_ = tokens_[i].directive == 0 ? directive{} : directive_at(tokens_, i);
      if (tokens_[i].is_word && !line_.is_text && !line_.own_names.contains(tokens_[i].text) &&
          !tokens_.matches(i - 2, "# define") && !file_.is_dropped(i))
        consider(i);
    }
  }

private:
  void consider(std::size_t index) {
    const llvm::StringRef word = tokens_[index].text;
    const auto rows = mappings_of(word, known_.words);
    if (rows.empty() && !known_.cuda_names.contains(word) && !known_.names.contains(file_.place_at(index)))
      return;
    const auto found = known_.names.find(file_.place_at(index));
    const name_use use = found == known_.names.end() ? name_use{} : found->second;
    const form how = rows.empty() ? form::name : rows.front().row->how;
    if (how == form::qualifier)
      return translate_qualifier(index, rows.front());
    if (!is_cudas(index, use) || how == form::overloads)
      return;
    if (how == form::maths)
      return translate_maths(index, use, rows.front());
    if (rows.empty() || use.is_own || (line_.is_condition && how != form::name))
      return cannot_translate(index, use);
    if (how == form::index)
      return translate_index(index, rows.front());
    if (how == form::name)
      return rename(index, rows.front());
    translate_call(index, rows);
  }

  bool is_cudas(std::size_t index, const name_use &use) const {
    const llvm::StringRef word = tokens_[index].text;
    const token &before = tokens_[index - 1];
    const bool is_member = before == "." || before == "->" || file_.start_of_name(index) + 1 < index ||
                           before == "##" || tokens_[index + 1] == "##";
    return use.is_cudas ||
           (!use.is_own && !is_member && known_.cuda_names.contains(word) && !known_.declared_names.contains(word));
  }

  void cannot_translate(std::size_t index, const name_use &use) {
    const llvm::StringRef word = tokens_[index].text;
    const llvm::StringRef rule = library_of(word).empty() ? "migrate.unsupported" : "migrate.library";
    if (use.is_cudas && keep_name(word, file_.program.known))
      return;
    if (use.is_own && use.is_cudas && tokens_[index].directive != 0)
      file_.blame_macro(index);
    if (use.is_own && use.is_cudas)
      file_.refuse(index, rule,
                   "'" + word.str() + "' is CUDA's in one use of this text and your own in another; rename yours");
    else if (tokens_[index].directive != 0 && !line_.is_condition && !use.is_cudas)
      file_.note(index, rule, advice_for(word));
    else
      file_.refuse(index, rule, advice_for(word));
  }

  void translate_qualifier(std::size_t index, const found_mapping &found) {
    const std::string &text = found.row->text;
    if (line_.is_condition && !text.starts_with("SHEATH_"))
      return;
    if (found.row->fewest != 0)
      translate_call(index, found);
    else if (text.empty() || tokens_[index - 1].text == text || tokens_[index + 1].text == text)
      file_.remove({index, index}, found.reason);
    else
      file_.replace({index, index}, {text}, found.reason);
  }

  void rename(std::size_t index, const found_mapping &found) {
    std::size_t start = file_.start_of_name(index);
    if (tokens_[start - 1] == "struct" || tokens_[start - 1] == "enum")
      --start;
    file_.replace({start, index}, {found.row->text}, found.reason);
  }

  void translate_index(std::size_t index, const found_mapping &found) {
    const std::size_t axis = llvm::StringRef("zyx").find(tokens_[index + 2].text);
    const std::size_t start = file_.start_of_name(index);
    if (tokens_[index + 1] == "." && tokens_[index + 2].text.size() == 1 && axis != llvm::StringRef::npos &&
        !line_.own_names.contains(tokens_[index + 2].text))
      file_.replace({start, index + 2},
                    {"unsigned(" + file_.program.item + "." + found.row->member + "(" + std::to_string(axis) + "))"},
                    found.reason);
    else
      file_.replace({start, index}, *fill_in(file_, found.row->text, {}), found.reason);
  }

  /// A function of the C library stays where no one SYCL overload does the same in every use.
  void translate_maths(std::size_t index, const name_use &use, const found_mapping &found) {
    const std::optional<std::size_t> close = tokens_[index + 1] == "(" ? tokens_.closing(index + 1) : std::nullopt;
    const bool only_cudas = known_.cuda_names.contains(tokens_[index].text);
    const bool is_single = tokens_[index].text != llvm::StringRef(found.row->text).substr(6);
    const std::string type = is_single ? "float" : use.operands.size() == 1 ? *use.operands.begin() : "";
    const bool exact = !use.converts && !use.operands.contains("") && (!use.operands.empty() || !is_single);
    const bool possible = close && !use.is_own;
    if (possible && (exact || !type.empty() || only_cudas))
      file_.replace({file_.start_of_name(index), index}, {found.row->text}, found.reason);
    else if (only_cudas)
      cannot_translate(index, use);
    if (possible && !exact && !type.empty())
      for (const token_range argument : file_.split(index + 1, *close))
        file_.replace(argument, {type + "(", file_.span_at(argument), ")"}, found.reason);
  }

  void cannot_call(std::size_t index) {
    const llvm::StringRef word = tokens_[index].text;
    const std::string why =
        "'" + word.str() + "' is translated only as a call with its arguments written out; call it so";
    const bool in_macro = tokens_[index].directive != 0;
    if (in_macro && !known_.names.contains(file_.place_at(index)))
      return; // the macro is not used, and a later use would not compile
    const bool is_kept = keep_name(word, file_.program.known);
    if (in_macro)
      file_.blame_macro(index);
    else if (!is_kept && tokens_[index + 1] == "(") // a macro may stand for several arguments
      for (std::size_t i = index + 2; i < tokens_.closing(index + 1).value_or(0); ++i)
        if (known_.macro_names.contains(tokens_[i].text))
          file_.blame_macro(i);
    if (!is_kept)
      file_.refuse(index, "migrate.unsupported", why);
  }

  void translate_call(std::size_t index, llvm::ArrayRef<found_mapping> rows) {
    const std::optional<std::size_t> close = tokens_[index + 1] == "(" ? tokens_.closing(index + 1) : std::nullopt;
    const std::vector<token_range> arguments = close ? file_.split(index + 1, *close) : std::vector<token_range>{};
    const auto *found = llvm::find_if(rows, [&](const found_mapping &each) {
      return each.row->fewest <= arguments.size() && arguments.size() <= each.row->most;
    });
    const auto is_odd = [&](token_range each) {
      return each.last < each.first || tokens_[each.first] == "__VA_ARGS__" ||
             tokens_[each.first].directive != tokens_[index].directive ||
             tokens_[each.last].directive != tokens_[index].directive;
    };
    const bool is_plain = close && found != rows.end() &&
                          (llvm::none_of(arguments, is_odd) || llvm::StringRef(found->row->text).contains("$*"));
    if (!is_plain)
      return cannot_call(index);

    const token_range whole{file_.start_of_name(index), *close};
    const form how = found->row->how;
    if (how == form::ignored)
      return file_.replace_call(whole, {tokens_.is_statement(whole.first, whole.last) ? "(void)0" : "sheath::success"},
                                "this hint has no counterpart in SYCL, and changes no result");
    std::optional<pieces> text = fill_in(file_, found->row->text, arguments);
    if (!text)
      return;
    if (text->empty())
      return file_.remove(whole, found->reason);
    if (how == form::command && !tokens_.is_statement(whole.first, whole.last)) {
      text->insert(text->begin(), "SHEATH_TRY(");
      text->emplace_back(")");
    }
    file_.replace_call(whole, std::move(*text), found->reason);
  }

  file_editor &file_;
  const token_list &tokens_;
  const facts &known_;
  directive line_;
};

} // namespace

void translate_names(file_editor &file) { name_translator(file).run(); }

} // namespace sheath::rewrite::migrate
