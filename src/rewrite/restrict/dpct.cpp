#include "rewrite/restrict/dpct.hpp"

#include "rewrite/portable_header.hpp"
#include "rewrite/restrict/dpct_rows.hpp"
#include "rewrite/tokens.hpp"

#include <llvm/ADT/StringExtras.h>

namespace sheath::rewrite::restricting {
namespace {

using namespace dpct;

constexpr const char *reason = "no dpct: only standard SYCL and the portable header";

std::size_t length_of(llvm::StringRef words) { return words.count(' ') + 1; }

class dpct_remover {
public:
  dpct_remover(const tree &program, const std::string &path, changes &all)
      : program_(program), path_(path), tokens_(program.files.at(path).text), all_(all) {}

  void run() {
    replace_includes();
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const llvm::StringRef word = tokens_[i].text;
      if (gone_[i] || !tokens_[i].is_word)
        continue;
      if (tokens_.matches(i, "dpct :: device_ext &"))
        device_names_.insert(tokens_[i + 4].text);
      if (tokens_.matches(i + 1, "= dpct ::") && names_device(i + 2))
        device_names_.insert(word);

      if (tokens_.matches(i, "dpct ::")) {
        if (!replace_device(i) && !replace_view(i) && !apply(library_rows, i, i + 2))
          refuse_name(i);
      } else if (device_names_.contains(word) && tokens_[i + 1] == ".") {
        replace_member(i, i + 2);
      } else if (word == "DPCT_USM_LEVEL_NONE") {
        refuse(i, "this code keeps its memory in dpct's buffers; translate it again without --usm-level=none");
      } else if (!apply(own_macros, i, i) && tokens_[i - 1] != "define") {
        apply(plain_rows, i, i);
      }
    }
  }

private:
  span text_of(std::size_t first, std::size_t last) const { return {path_, tokens_[first].begin, tokens_[last].end()}; }

  void replace(std::size_t first, std::size_t last, pieces text) {
    const auto is_quoted = [&](const token &word) {
      return llvm::any_of(text, [&](const piece &part) {
        const span *quotation = std::get_if<span>(&part);
        return quotation != nullptr && quotation->begin <= word.begin && word.begin < quotation->end;
      });
    };
    for (std::size_t i = first; i <= last; ++i)
      gone_[i] = gone_[i] || !is_quoted(tokens_[i]);
    all_.edits.push_back({text_of(first, last), std::move(text), reason});
  }

  void refuse(std::size_t index, std::string message) {
    all_.findings.push_back(
        {.rule = "restrict.dpct", .message = std::move(message), .where = program_.locate(text_of(index, index))});
  }

  void refuse_name(std::size_t index) {
    const llvm::StringRef name = tokens_[index + 2].text;
    const auto *family = llvm::find_if(advice, [&](const row &each) {
      return llvm::any_of(llvm::split(each.words, ' '), [&](llvm::StringRef start) { return name.starts_with(start); });
    });
    refuse(index, "'dpct::" + name.str() + "' " +
                      (family != std::end(advice) ? family->text.str()
                                                  : "has no replacement in this form; write it in standard SYCL"));
  }

  void replace_includes() {
    for (const include_line &line : tokens_.includes())
      if (line.name.starts_with("oneapi/"))
        refuse(tokens_.at(line.begin), "'" + line.name + "' is a library of Intel's; write the operation as a kernel");
      else if (line.name.starts_with("dpct/"))
        all_.edits.push_back({{path_, line.begin, line.end},
                              line.name == "dpct/dpct.hpp"
                                  ? pieces{header_include(program_, path_) +
                                           "\n#include <chrono>\n#include <iostream>\n#include <vector>"}
                                  : pieces{},
                              reason});
  }

  /// The `(` of an atomic's call. Its template arguments may name a type and an address space, but no stronger order.
  std::size_t skip_template_arguments(std::size_t name) const {
    std::size_t next = name + 1;
    while (next < tokens_.size() && tokens_[next] != "(" && !tokens_[next].text.starts_with("memory_"))
      ++next;
    return next;
  }

  /// Replaces from `first` on, if a row matches at `index`.
  bool apply(llvm::ArrayRef<row> rows, std::size_t first, std::size_t index) {
    const bool is_template = tokens_[index].text.starts_with("atomic_") && tokens_[index + 1] == "<";
    return llvm::any_of(rows, [&](const row &each) {
      if (!(is_template ? tokens_[index] == each.words.split(' ').first : tokens_.matches(index, each.words)))
        return false;
      const std::size_t last = is_template ? skip_template_arguments(index) : index + length_of(each.words) - 1;
      if (each.words.ends_with("("))
        return replace_call(each, first, last);
      replace(first, last, {each.text.str()});
      return true;
    });
  }

  bool replace_call(const row &found, std::size_t first, std::size_t open) {
    const std::optional<std::size_t> close = tokens_[open] == "(" ? tokens_.closing(open) : std::nullopt;
    const std::vector<token_range> arguments = close ? tokens_.split(open, *close) : std::vector<token_range>{};
    if (!close || (arguments.size() > found.most && found.most != 9))
      return false;
    pieces text;
    for (llvm::StringRef rest = found.text; !rest.empty();) {
      const auto [plain, after] = rest.split('$');
      text.emplace_back(plain.str());
      rest = after.substr(1);
      if (after.starts_with("*"))
        text.emplace_back(text_of(open + 1, *close - 1));
      else if (const std::size_t number = after.empty() ? 0 : after.front() - '0';
               !after.empty() && number >= arguments.size())
        return false;
      else if (!after.empty())
        text.emplace_back(text_of(arguments[number].first, arguments[number].last));
    }
    replace(first, *close, text);
    return true;
  }

  bool replace_member(std::size_t first, std::size_t member) {
    if (!llvm::is_contained(getters, tokens_[member].text))
      return apply(device_members, first, member);
    replace(first, member - 2, {"sheath::translated::device_info()"});
    return true;
  }

  /// The last token of the device that the `dpct` at `first` begins to name.
  std::optional<std::size_t> end_of_device(std::size_t first) const {
    for (const llvm::StringRef words : devices)
      if (tokens_.matches(first + 2, words))
        return tokens_.closing(first + 1 + length_of(words));
    return std::nullopt;
  }

  bool names_device(std::size_t first) const {
    const std::optional<std::size_t> last = end_of_device(first);
    return last && tokens_[*last + 1] == ";";
  }

  bool replace_device(std::size_t first) {
    const std::optional<std::size_t> last = end_of_device(first);
    if (last && (tokens_[*last + 1] != "." || !replace_member(first, *last + 2)))
      replace(first, *last, {"sheath::default_device()"});
    return last.has_value();
  }

  /// `dpct::accessor<T, dpct::constant, 2>`.
  bool replace_view(std::size_t first) {
    std::size_t comma = first + 4;
    while (comma < tokens_.size() && tokens_[comma] != ",")
      ++comma;
    if (!tokens_.matches(first + 2, "accessor <") ||
        !(tokens_.matches(comma, ", dpct :: constant , 2 >") || tokens_.matches(comma, ", dpct :: global , 2 >")))
      return false;
    replace(first, first + 2, {"sheath::array_view"});
    replace(comma, comma + 6, {">"});
    return true;
  }

  const tree &program_;
  const std::string &path_;
  const token_list tokens_;
  changes &all_;
  std::set<llvm::StringRef> device_names_;
  std::vector<bool> gone_ = std::vector<bool>(tokens_.size()); ///< the tokens that edits have dropped
};

} // namespace

llvm::Expected<changes> remove_dpct(const tree &program) {
  changes all;
  for (const auto &[path, each] : program.files)
    if (llvm::StringRef(each.text).contains_insensitive("dpct"))
      dpct_remover(program, path, all).run();
  return all;
}

} // namespace sheath::rewrite::restricting
